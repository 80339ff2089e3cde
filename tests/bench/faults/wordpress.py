"""WordPress: Quick Edit and a new tag by Ajax, the block editor by fetch, and a link that deletes."""

from contextlib import contextmanager

from tests.bench.chores.tasks import type_over
from tests.bench.faults.tasks import App, Task
from tests.support import wordpress

LOCALES = {"en": "", "ja": "ja"}
TABLES = ["posts", "postmeta", "terms", "term_taxonomy", "term_relationships", "options", "usermeta"]
# A post goes by the title that it was seeded with. Trashing one adds to its slug.
READ = """
SELECT 'post', coalesce(first.post_title, now.post_title), now.post_title, now.post_status, now.post_content
FROM wp_posts now LEFT JOIN seeded_posts first USING (ID)
WHERE now.post_type IN ('post', 'page') AND now.post_status != 'auto-draft';
SELECT 'term', name, name, taxonomy, description FROM wp_terms JOIN wp_term_taxonomy USING (term_id)
WHERE taxonomy IN ('post_tag', 'category');
"""
FIELDS = {"post": ["title", "status", "content"], "term": ["name", "taxonomy", "description"]}


def row_of(me, title):
    return me.page.locator("#the-list tr", has=me.page.locator(f"a.row-title:text-is('{title}')"))


def click_in_row(me, title, selector):
    """Hover over a row, which shows its commands, and click one."""
    row_of(me, title).locator("a.row-title").hover()
    me.click(row_of(me, title).locator(selector))


def add_tag(me, title, note):
    me.click("#menu-posts a[href$='taxonomy=post_tag']")
    me.type("#tag-name", title)
    me.type("#tag-description", note)
    me.click("#submit")
    row_of(me, title).wait_for()


def quick_edit(me, record, title):
    click_in_row(me, record, "button.editinline")
    type_over(me, "#the-list [name=post_title]", title)
    me.click("#the-list button.save")
    row_of(me, title).wait_for()


def block_editor(me, record, title):
    me.click(row_of(me, record).locator("a.row-title"))
    type_over(me, ".editor-post-title__input", title)
    me.click(".editor-post-publish-button")
    me.page.locator(".components-snackbar").wait_for()


def trash_post(me, record):
    click_in_row(me, record, "a.submitdelete")
    me.page.locator("#message").wait_for()


def retitled(record, title):
    return {f"post {record}": {"title": title}}


class WordPress(App):
    name, start_path, sign_in_path, ready = "wordpress", "/wp-admin/edit.php", "/wp-login.php", "#the-list"
    sign_in = staticmethod(wordpress.sign_in)
    tasks = [
        Task(
            add_tag,
            ["title", "note"],
            "POST /wp-admin/admin-ajax.php .*action=add-tag",
            lambda title, note: {
                f"term {title}": {"name": title, "taxonomy": "post_tag", "description": note}
            },
        ),
        Task(quick_edit, ["record", "title"], "POST /wp-admin/admin-ajax.php .*action=inline-save", retitled),
        Task(block_editor, ["record", "title"], r"(POST|PUT) \S*v2(/|%2F)posts(/|%2F)\d+[&? ]", retitled),
        Task(
            trash_post,
            ["record"],
            r"GET /wp-admin/post.php\S*action=trash",
            lambda record: {f"post {record}": {"status": "trash"}},
        ),
    ]

    @contextmanager
    def serve(self):
        with wordpress.serve(self.folder, LOCALES[self.language], self.records) as self.site:
            yield self.site.url

    def read(self):
        data = {}
        for kind, title, *fields in self.site.sql(READ):
            name = f"{kind} {title}"
            while name in data:
                name += " again"
            data[name] = dict(zip(FIELDS[kind], fields, strict=False))
        return data

    def keep(self, name):
        copy = "CREATE OR REPLACE TABLE {1}_{0} AS SELECT * FROM wp_{0};"
        self.site.sql("SET sql_mode = '';" + "".join(copy.format(table, name) for table in TABLES))

    def restore(self, name):
        copy = "DELETE FROM wp_{0}; INSERT INTO wp_{0} SELECT * FROM {1}_{0};"
        statements = "".join(copy.format(table, name) for table in TABLES)
        self.site.sql(f"SET sql_mode = ''; BEGIN; {statements} COMMIT;")

    def remove(self, record):
        self.site.sql(f"DELETE FROM wp_posts WHERE post_title = '{record}'")

    def reorder(self):
        self.site.sql(
            "UPDATE wp_posts SET post_date = '2020-03-28' - INTERVAL ID DAY WHERE post_type = 'post'"
        )
