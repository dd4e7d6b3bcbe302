/* Extenders' replies, read as kube-scheduler would read them. */
#include "kube/extender/wire.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define ITEMS(name) "{'items':[{'metadata':{'name':'" name "'}}]}"

struct row {
    const char *reply;    /* ' stands for " */
    const char *expected; /* a sign or a score for each of a, b and c; or a part of the error */
    bool whole_nodes;
};

static void check_row(const struct row *row, bool is_filter)
{
    struct node_opinion opinions[3] = {0};
    const char *object = row->whole_nodes ? "{}" : NULL;
    struct offered_node nodes[] = {
        {"a", object, opinions}, {"b", object, opinions + 1}, {"c", object, opinions + 2}};
    struct offer offer = {.items = nodes, .count = COUNT_OF(nodes)};
    struct text reply = {0};
    for (const char *at = row->reply; *at; at++)
        text_append(&reply, *at == '\'' ? "\"" : at, 1);
    struct error error;
    char *refusal = NULL;
    struct text outcome = {0};
    if (is_filter ? extender_read_filtered(&reply, &offer, &refusal, &error)
                  : extender_read_priorities(&reply, &offer, &error)) {
        for (size_t i = 0; i < COUNT_OF(opinions); i++) {
            if (is_filter)
                text_append(&outcome, &"-x+"[opinions[i].ruling], 1);
            else
                text_printf(&outcome, "%s%d", i ? " " : "", opinions[i].score);
        }
        text_printf(&outcome, "%s%s", refusal ? " " : "", refusal ? refusal : "");
        expect_text(row->reply, text_string(&outcome), row->expected);
    } else {
        assert_contains(error.text, row->expected);
    }
    text_free(&outcome);
    text_free(&reply);
    free(refusal);
}

TEST(a_filter_result_passes_only_the_nodes_that_it_lists)
{
    static const struct row rows[] = {
        {"{'Nodes':null,'NodeNames':['c','a'],'FailedNodes':null,'Error':''}", "+-+", false},
        {"{'nodenames':['b'],'failedNodes':{'a':'full','c':'dusty'}}", "-+- full", false},
        {"{'NodeNames':[],'FailedNodes':{'a':'1'},'FailedAndUnresolvableNodes':{'a':'2'}}", "x-- 2",
         false},
        {"{'NodeNames':['a'],'FailedAndUnresolvableNodes':{'a':'no'}}", "+--", false},
        {"{'NodeNames':['a']}\nand more", "+--", false},
        {"{}", "---", false},
        {"null", "---", false},
        {"{'Nodes':" ITEMS("b") "}", "-+-", false},
        {"{'Nodes':" ITEMS("b") ",'NodeNames':['a']}", "+--", false},
        {"{'Nodes':" ITEMS("b") ",'NodeNames':['a']}", "-+-", true},
        {"{'nodes':" ITEMS("z") "}", "---", true},
        {"{'NodeNames':['z']}", "node \"z\", which it was not offered", false},
        {"{'NodeNames':['a'],'error':'out of order'}", "it says: out of order", false},
        {"", "not JSON", false},
        {"<html>", "not JSON", false},
        {"{'NodeNames':['a'", "not JSON", false},
        {"[]", "the result has the wrong type", false},
        {"{'NodeNames':'a'}", "NodeNames has the wrong type", false},
        {"{'NodeNames':[1]}", "NodeNames has the wrong type", false},
        {"{'Nodes':{'items':[7]}}", "items has the wrong type", true},
        {"{'FailedNodes':{'a':{}}}", "reason has the wrong type", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        check_row(&rows[i], true);
}

TEST(a_priority_list_scores_the_hosts_that_it_names)
{
    static const struct row rows[] = {
        {"[{'Host':'c','Score':10},{'host':'a','score':3},{'Host':'z','Score':1}]", "3 0 10",
         false},
        {"[{'Host':'a','Score':100},{'Host':'a','Score':-1},{'Host':'b'},null]", "99 0 0", false},
        {"[{'Host':'a','Score':9223372036854775807},{'Host':'a','Score':9}]", "2147483647 0 0",
         false},
        {"null", "0 0 0", false},
        {"{}", "the list has the wrong type", false},
        {"[{'Host':'a','Score':1.5}]", "Score has the wrong type", false},
        {"[{'Host':'a','Score':'1'}]", "Score has the wrong type", false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        check_row(&rows[i], false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_filter_result_passes_only_the_nodes_that_it_lists),
        cmocka_unit_test(a_priority_list_scores_the_hosts_that_it_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
