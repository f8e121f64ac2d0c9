"""The usual names of columns, best first, without case, accents, spaces or punctuation."""

import re
import unicodedata
from functools import lru_cache


def _names(text: str) -> list[str]:
    return text.split()


ID = _names("id uid uuid guid objectid storiesid identifier")
ARTICLE_ID = _names("""
    articleid postid commentpostid storyid threadid videoid submissionid linkid docid documentid
    pageid entryid newsid assetid contentid questionid proposalid discussionid articlenumber
    articleno idarticle idarticulo idpost artikelid artikelnr articleslug postslug slug
""")
ARTICLE = _names("article post story thread video artikel articulo")
"""Holds either an article's id or its text."""
COMMENT_ID = _names(
    "commentid cid replyid commentnumber commentno idcomment idcomentario idcommentaire kommentarid"
)
PARENT_ID = _names("""
    parentid parentcommentid commentparent commentparentid parent parentcomment inreplyto
    inreplytoid replyto replytoid
""")
TEXT = _names("""
    text body content message contents bodytext txt contentrendered contenttext contenthtml texte
    texto testo tekst inhalt contenu contenido текст 内容 正文 本文
""")
ARTICLE_TEXT = _names("""
    articletext articlebody articlecontent fulltext posttext postbody postcontent selftext
    storytext storybody maintext newstext artikeltext
""")
COMMENT_TEXT = _names("""
    commenttext commentbody commentcontent commentmessage comment comments textoriginal textdisplay
    replytext reply kommentar kommentartext commentaire comentario commento yorum комментарии 评论
""")
SUMMARY = _names("summary description abstract leadparagraph snippet shortdescription excerpt")
HEADLINE = _names("""
    headline headlines headlinetext headlinemain articleheadline newsheadline schlagzeile
    schlagzeilen titular titulares manchette manchete
""")
ARTICLE_TITLE = _names("articletitle posttitle storytitle threadtitle videotitle linktitle")
TITLE = _names("""
    title titles titlerendered newstitle webtitle pagetitle heading titel titre titulo titolo
    uberschrift заголовок 标题 見出し タイトル
""")
ARTICLE_URL = _names("articleurl articlelink posturl storyurl threadurl pageurl videourl")
URL = _names("url weburl link permalink href sourceurl documentidentifier")
ARTICLE_DATE = _names("articlepublished articledate postdategmt postdate storydate")
COMMENT_DATE = _names("commentpublished commentdategmt commentdate commenttime commentcreatedat")
DATE = _names("""
    published publishedat publisheddate publishdate publicationdate datepublished pubdate
    webpublicationdate publishedon dategmt date datetime created createdat createdutc createdate
    createddate creationdate createdtime createdon timestamp seendate posted postedat time datum
    fecha дата
""")
SPAM = _names("isspam spam commentisspam offtopic isofftopic")
FOLD = _names("fold")
LABEL = _names("label labels class story storyid category topic section kategorie categorie")
SENTENCE_INDEX = _names("""
    sentenceindex sentenceidx sentenceid sentencenumber sentenceno sentencenum sentenceposition
    sentindex sentidx sentid
""")
SENTENCE = _names("sentence sentencetext")

KNOWN = {
    *ID, *ARTICLE_ID, *ARTICLE, *COMMENT_ID, *PARENT_ID, *TEXT, *ARTICLE_TEXT, *COMMENT_TEXT,
    *SUMMARY, *HEADLINE, *ARTICLE_TITLE, *TITLE, *ARTICLE_URL, *URL, *ARTICLE_DATE, *COMMENT_DATE,
    *DATE, *SPAM, *FOLD, *LABEL, *SENTENCE_INDEX, *SENTENCE,
}  # fmt: skip

CONTENT = {*TEXT, *ARTICLE_TEXT, *COMMENT_TEXT, *TITLE, *HEADLINE}

PERSONAL = re.compile(
    r"\b(?:authors?|byline|by|e ?mail|ip|ip ?address|user|user ?name|screen ?name|display ?name"
    r"|creator|commenter|contributors?|autor|auteur)\b"
)


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """`Post ID`, `post_id` and `postId` are one name."""
    letters = (c for c in unicodedata.normalize("NFKD", name[:100]) if c.isalnum())
    return "".join(letters).casefold()


def is_personal(name: str) -> bool:
    """Whether the column would name a person or say where to find them."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).casefold()
    return PERSONAL.search(words) is not None
