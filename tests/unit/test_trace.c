#include "tests/unit/unit.h"

#include "base/text.h"
#include "cli/simulation/trace.h"

#define HEADER "name,namespace,submit,duration,gpus,runtime\n"
#define SWF_REST " -1 1 1 1 -1 -1 -1 -1 -1\n"
#define TWO_JOBS "vision/a 0+90 8 120; speech/b 30+1500 1 0"

/* "namespace/name submit+duration gpus declared" for each job, or the error. */
static char *read_back(const char *bytes, size_t length)
{
    struct trace trace;
    struct error error;
    struct text text = {0};
    if (trace_parse(bytes, length, &trace, &error)) {
        ARRAY_EACH (job, &trace.jobs) {
            text_separate(&text, "; ");
            text_printf(&text, "%s/%s %.10g+%.10g %u %.10g", trace.namespaces.items[job->ns],
                        job->name, (double)(job->submitted - TRACE_ORIGIN) / SECOND,
                        (double)job->duration / SECOND, job->gpus, (double)job->declared / SECOND);
        }
    } else {
        text_add(&text, error.text);
    }
    trace_free(&trace);
    return text_take(&text);
}

struct row {
    const char *name;
    const char *file;
    const char *expected;
};

static void check_rows(const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        char *actual = read_back(row->file, strlen(row->file));
        if (!text_equal(actual, row->expected))
            fail_now("%s: got\n%s\nand not\n%s", row->name, actual, row->expected);
        free(actual);
    }
}

TEST(csv_is_read_as_spreadsheets_save_it)
{
    static const struct row rows[] = {
        {"plain", HEADER "a,vision,0,90,8,120\nb,speech,30,1500,1,\n", TWO_JOBS},
        {"no last line feed or cell", HEADER "a,vision,0,90,8,120\nb,speech,30,1500,1", TWO_JOBS},
        {"a BOM, CRLF and semicolons",
         "\xef\xbb\xbfname;namespace;submit;duration;gpus;runtime\r\n"
         "a;vision;0;90,00;8;120\r\nb;speech;30;1,5E+03;1;\r\n",
         TWO_JOBS},
        {"tabs, bare CR, other case and order",
         "GPUs\tRuntime\tNAME\tSubmit\tDuration\tNamespace\r"
         "8\t120\ta\t0\t90\tvision\r1\t\tb\t30\t1500\tspeech\r",
         TWO_JOBS},
        {"a title, empty rows and an empty first column",
         "Jobs, by \"name\n,,,\n\n," HEADER
         ",a,vision,0,90,8,120,,\n,,,,,,\n\n,b,speech,30,1500,1\n",
         TWO_JOBS},
        {"padding", HEADER " a , \"vision\" ,0,90\xc2\xa0, 8.0,120\nb,speech,30,1500,1, \n",
         TWO_JOBS},
        {"durations and dates",
         HEADER "a,vision,2024-01-01T01:00:00+01:00,00:01:30,8,2m\n"
                "b,speech,2024-01-01 00:00:30,25m,1,\n",
         TWO_JOBS},
        {"Unix time", HEADER "a,vision,1704067200,90,8,120\nb,speech,1704067230,1500,1,\n",
         TWO_JOBS},
        {"capitals in a namespace", HEADER "a,Vision,0,1,1\nb,VISION,0,1,1\n",
         "vision/a 0+1 1 0; vision/b 0+1 1 0"},
        {"a row of totals", HEADER "total,x,0,1,1\nTotal,,0,1,1\n", "x/total 0+1 1 0"},
        {"quotes", HEADER "\"a,\"\"b\"\"\",x,0,0.25,0,\n", "x/a,\"b\" 0+0.25 0 0"},
        {"only what is required", "submit,duration,gpus\n1,2,3\n", "default/line-2 1+2 3 0"},
        {"sorted, with ties in the file's order", HEADER "z,x,5,1,1\ny,x,5,1,1\nw,x,4,1,1\n",
         "x/w 4+1 1 0; x/z 5+1 1 0; x/y 5+1 1 0"},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(a_bad_row_is_named_by_line_and_column)
{
    static const struct row rows[] = {
        {"a word, after a cell of two lines", "title\n" HEADER "\"a\nb\",x,0,1,1\nc,x,0,1,eight\n",
         "line 5, column 5 (gpus): \"eight\" is not a plain number; write one like 1500, with no "
         "unit"},
        {"a fraction", HEADER "a,x,0,1,0.5\n",
         "line 2, column 5 (gpus): \"0.5\" is not a whole number from 0 to 100000000"},
        {"negative", HEADER "a,x,0,-1,1\n", "line 2, column 4 (duration): -1 seconds is negative"},
        {"huge", HEADER "a,x,0,1,1,1e999\n",
         "line 2, column 6 (runtime): 1e999 seconds is over ten years"},
        {"milliseconds", HEADER "a,x,1704067200000,1,1\n",
         "line 2, column 3 (submit): 1704067200000 is too large for a time in seconds"},
        {"a date in either order", HEADER "a,x,01/02/2024,1,1\n",
         "line 2, column 3 (submit): \"01/02/2024\" is not a time; write one like 5400 or "
         "2024-03-01T09:30:00"},
        {"empty", HEADER "a,x,0\n", "line 2, column 4 (duration): it is empty"},
        {"thousands or decimals", HEADER "a,x,0,\"1,500\",1\n",
         "line 2, column 4 (duration): \"1,500\" is not a plain number; write one like 1500, with "
         "no thousands separator"},
        {"the same with semicolons", "submit;duration;gpus\n0;1.500;1\n",
         "line 2, column 2 (duration): \"1.500\" could mean two numbers; write it with no "
         "thousands "
         "separator, or with a fourth decimal"},
        {"too many cells", HEADER "a,x,0,1,500,1,60\n",
         "line 2, column 7: the header has only 6 columns"},
        {"an open quote", HEADER "a,\"x,0,1,1\n", "line 2, column 2: its quote is never closed"},
        {"not a truth", "submit,duration,gpus,preemptible\n0,1,1,maybe\n",
         "line 2, column 4 (preemptible): \"maybe\" is neither true nor false"},
        {"a missing column", "name,submit,gpus\n", "line 1: the header has no column duration"},
        {"a column twice", "submit,duration,gpus,GPUs\n",
         "line 1, column 4: there is already a column gpus"},
        {"only a header", HEADER, "there is no job in it"},
        {"nothing", "",
         "found neither a CSV header with the columns submit, duration and gpus, nor rows in the "
         "Standard Workload Format"},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(the_standard_workload_format_is_read)
{
    static const struct row rows[] = {
        {"the request counts, else the allocation",
         "; Version: 2.2\n;\n\n  7  10 5 90 8 -1 -1 6 120" SWF_REST
         "8\t20\t0\t30\t4 -1 -1 -1 -1" SWF_REST,
         "default/job-7 10+90 6 120; default/job-8 20+30 4 0"},
        {"a short row", "1 0 0 9 1 -1 -1 1 9" SWF_REST "2 0 0\n",
         "line 2: a row of the Standard Workload Format has 18 columns, not 3"},
        {"a bad value", ";\n1 0 0 -9 1 -1 -1 1 9" SWF_REST,
         "line 2, column 4 (run time): -9 seconds is negative"},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(what_is_left_out_or_doubtful_is_mentioned)
{
    static const struct {
        const char *file;
        size_t skipped_rows;
        const char *warning;
    } rows[] = {
        {"1 0 0 9 1 -1 -1 1 9" SWF_REST "2 0 0 -1 1 -1 -1 1 9" SWF_REST
         "3 0 0 9 -1 -1 -1 -1 9" SWF_REST,
         2, "left out 2 rows"},
        {HEADER "a,x,0,1,1\nTotal,,,1,1\n", 1, "left out line 3, a row of totals"},
        {"submit,duration,gpus,namespce\n0,1,1,x\n", 0, "column 4 (namespce) is not used"},
        {HEADER "a,x,0,1,1\nb,x.,0,1,1\nc,x.,0,1,1\n", 0,
         "line 3: \"x.\" is not a valid namespace"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct trace trace;
        struct error error;
        require(trace_parse(rows[i].file, strlen(rows[i].file), &trace, &error));
        assert_int_equal(trace.skipped_rows, rows[i].skipped_rows);
        require(trace.warnings.count == 1);
        assert_contains(trace.warnings.items[0], rows[i].warning);
        trace_free(&trace);
    }
}

TEST(unicode_text_is_read_and_other_binary_is_refused)
{
    static const char narrow[] = HEADER "a,vision,0,90,8,120\nb,speech,30,1500,1,\n";
    char wide[2 * sizeof narrow] = "\xff\xfe";
    for (size_t i = 0; narrow[i]; i++)
        wide[2 + 2 * i] = narrow[i];
    const struct {
        char *actual;
        const char *expected;
    } rows[] = {
        {read_back(wide, sizeof wide), TWO_JOBS},
        {read_back(wide, sizeof wide - 1), "this is damaged UTF-16; save it as CSV in UTF-8"},
        {read_back("\x1f\x8b\x08\0", 4), "this is not text; unpack it, or save it as CSV"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_string_equal(rows[i].actual, rows[i].expected);
        free(rows[i].actual);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_is_read_as_spreadsheets_save_it),
        cmocka_unit_test(a_bad_row_is_named_by_line_and_column),
        cmocka_unit_test(the_standard_workload_format_is_read),
        cmocka_unit_test(what_is_left_out_or_doubtful_is_mentioned),
        cmocka_unit_test(unicode_text_is_read_and_other_binary_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
