"""What people call each model."""

MODEL_LABELS = {
    "cctm": "CCTM",
    "cctm-minus": "CCTM−",
    "corrlda": "CorrLDA",
    "corrlda-plus": "CorrLDA+",
    "sctm": "SCTM",
    "lda": "LDA",
    "dcmlda": "DCM-LDA",
    "one-topic": "One topic",
    "dbtm": "d-BTM",
    "btm": "BTM",
    "default": "Our default",
    "keywords": "BM25 keywords",
}


def model_label(name: str) -> str:
    return MODEL_LABELS.get(name, name)
