#include "verify/report/junit.h"

#include "os/output.h"

#include <inttypes.h>
#include <mxml.h>

typedef struct {
    size_t tests, failures, errors;
    double seconds;
} Tally;

static void set_text(mxml_node_t *element, const char *name, Span text)
{
    char *printable = text_printable(text);
    mxmlElementSetAttr(element, name, printable);
    free(printable);
}

static void set_tally(mxml_node_t *element, Tally tally)
{
    mxmlElementSetAttrf(element, "tests", "%zu", tally.tests);
    mxmlElementSetAttrf(element, "failures", "%zu", tally.failures);
    mxmlElementSetAttrf(element, "errors", "%zu", tally.errors);
    mxmlElementSetAttrf(element, "time", "%.3f", tally.seconds);
}

static void add_to_tally(Tally *tally, const TestResult *test)
{
    tally->tests++;
    tally->failures += test->report && !test->kind;
    tally->errors += test->kind != ERROR_NONE;
    tally->seconds += test->seconds;
}

static void add_case(mxml_node_t *suite, const char *path, const TestResult *test)
{
    mxml_node_t *element = memory_check(mxmlNewElement(suite, "testcase"));
    set_text(element, "name", span_of(test->name));
    set_text(element, "classname", span_of(path));
    set_text(element, "file", span_of(path));
    mxmlElementSetAttrf(element, "line", "%" PRIu64, test->line);
    mxmlElementSetAttrf(element, "time", "%.3f", test->seconds);
    if (!test->report)
        return;
    mxml_node_t *failure = memory_check(mxmlNewElement(element, test->kind ? "error" : "failure"));
    Span report = span_of(test->report);
    set_text(failure, "message", span_take_until(&report, "\n"));
    if (!mxmlNewOpaque(failure, test->report))
        memory_exhausted();
}

bool junit_write(const char *path, const FileResult *files, size_t count, Error *error)
{
    mxml_node_t *document = memory_check(mxmlNewXML("1.0"));
    mxml_node_t *root = memory_check(mxmlNewElement(document, "testsuites"));
    Tally total = {0};
    for (const FileResult *file = files; file < files + count; file++) {
        if (!file->tests.count)
            continue;
        mxml_node_t *suite = memory_check(mxmlNewElement(root, "testsuite"));
        Tally tally = {0};
        set_text(suite, "name", span_of(file->path));
        for (size_t i = 0; i < file->tests.count; i++) {
            add_case(suite, file->path, &file->tests.items[i]);
            add_to_tally(&tally, &file->tests.items[i]);
            add_to_tally(&total, &file->tests.items[i]);
        }
        set_tally(suite, tally);
    }
    set_tally(root, total);

    char *text = memory_check(mxmlSaveAllocString(document, NULL));
    const bool written = output_write_file(path, span_of(text), error);
    free(text);
    mxmlDelete(document);
    return written;
}
