"""Spam and off-topic: which comments are unrelated, and how far can the flag be trusted?"""

from corrtopic.figures.off_topic import TITLE, off_topic_finding
from corrtopic.ui import layout, off_topic_views
from corrtopic.ui.current import thread_result
from corrtopic.ui.stand_ins import titles_notice

result = thread_result()
if result.corpus.comments.empty:
    layout.header(TITLE)
    layout.empty_state("This run has no comments to judge.", "data", "Add comments")

threshold = off_topic_views.chosen_threshold()
layout.header(TITLE, off_topic_finding(result, threshold))
titles_notice(result.corpus)
if off_topic_views.trust(result) == "marks":
    off_topic_views.marking(result)
off_topic_views.review(result, threshold)

layout.how_it_works(r"""
Three scores are compared. The queue uses the first.

- **Default** asks three questions. Does the comment answer any sentence? Are its words likelier in
  this thread than anywhere else? Do the other comments that use its words ignore their articles,
  as spam does? A reply may follow its parent instead, and a text pasted across threads is always
  flagged. It has no list of spam words, and your labels and marks never change it.
- **The paper’s cosine** compares the topic shares of the comment and its article,
  $\cos(\theta^c, \theta^a)$.
- **Keywords** is the TF-IDF cosine of the comment and its article.

**Reading the curve.** Lowering the threshold moves right: more off-topic comments are caught
(recall), and more of the flags are wrong (lower precision). Click the default’s curve to set the
threshold there. Average precision is a curve’s mean height; flagging at random gives the base rate.

**The planted test** moves a tenth of the comments to other threads and sees which score finds
them. A moved comment is real discussion in the wrong place, which is not what spam looks like, and
real spam that has no label counts as a wrong flag. Your own marks are the better guide.

**Key words** are those left once words such as *the* are set aside. A comment with fewer than four
is too short to judge. It stays out of the queue, your sample and the planted test, but is still
scored in exports and on the curve from the file’s labels.
""")
