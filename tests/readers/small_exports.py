"""Platform exports in miniature. SECRET marks whatever must not reach the corpus."""

from small_files import text

EPOCH = 1709294400


def wp_comment(id, body, approved="1", kind="", parent=0):
    return f"""<wp:comment><wp:comment_id>{id}</wp:comment_id>
      <wp:comment_author>SECRET</wp:comment_author><wp:comment_author_IP>SECRET</wp:comment_author_IP>
      <wp:comment_author_email>SECRET</wp:comment_author_email>
      <wp:comment_date_gmt>2024-03-01 12:00:00</wp:comment_date_gmt>
      <wp:comment_content><![CDATA[{body}]]></wp:comment_content>
      <wp:comment_approved>{approved}</wp:comment_approved><wp:comment_type>{kind}</wp:comment_type>
      <wp:comment_parent>{parent}</wp:comment_parent></wp:comment>"""


def wp_item(id, body, *comments, status="publish", kind="post", password=""):
    return f"""<item><title>{body[:6]} &amp;amp; more</title><link>https://x.org/{id}/</link>
      <dc:creator>SECRET</dc:creator><excerpt:encoded>An excerpt</excerpt:encoded>
      <content:encoded><![CDATA[{body}]]></content:encoded><wp:post_id>{id}</wp:post_id>
      <wp:post_date>2024-03-01 12:00:00</wp:post_date>
      <wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt><wp:status>{status}</wp:status>
      <wp:post_type>{kind}</wp:post_type><wp:post_password>{password}</wp:post_password>
      {"".join(comments)}</item>"""


def wordpress(*items):
    head = '\n<?xml version="1.0"?><rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>'
    return text("site.xml", f"{head}{''.join(items)}</channel></rss>")


def dsq_thread(id, url, identifier=""):
    return f"""<thread dsq:id="{id}"><id>{identifier}</id><link>{url}</link><title>Page {id}</title>
      <message/><author><name>SECRET</name></author></thread>"""


def dsq_post(id, thread, body, extra=""):
    return f"""<post dsq:id="{id}"><id/><message><![CDATA[<p>{body}</p>]]></message>
      <createdAt>2024-03-01T12:00:00Z</createdAt><author><email>SECRET</email></author>
      <ipAddress>SECRET</ipAddress><thread dsq:id="{thread}"/>{extra}</post>"""


def disqus(*records):
    spaces = 'xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals"'
    return text("disqus.xml", f"<disqus {spaces}>{''.join(records)}</disqus>")


def rss(*items):
    return text("feed.xml", f'<rss version="2.0"><channel>{"".join(items)}</channel></rss>')


def rss_item(url, body):
    return f"<item><title>Story</title><link>{url}</link><description>{body}</description></item>"


DISCUSSION = disqus(
    dsq_thread(100, "http://www.x.org/10?utm_source=feed"),
    dsq_thread(101, "https://x.org/10/#comments"),
    dsq_thread(102, "https://old.org/moved", "11 https://old.org/?p=11"),
    *(dsq_post(n, 100 + n, f"Comment {n}") for n in range(3)),
)


POST = {"id": "p1", "title": "Q &amp; A", "selftext": "[removed]", "author": "SECRET"}


def redditor(id, body, parent="t3_p1", **more):
    return {
        "id": id,
        "link_id": "t3_p1",
        "parent_id": parent,
        "body": body,
        "author": "SECRET",
        "created_utc": str(EPOCH),
        **more,
    }
