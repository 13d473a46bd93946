/* Names that come late, keys and tags, in every output. */
#include "spans.h"

/* "KERNEL TAGS KEY" for each record of the log, once the process has ended. */
static const char *logged_kernels(void) {
    tks_release();
    json_object *log = read_log("log");
    string all = {0};
    for (int i = 0; i < LENGTH(log); i++) {
        json_object *record = ITEM(log, i);
        append(&all, "%s%s", i ? "; " : "", KEY(record, "kernel") ? TEXT(record, "kernel") : "-");
        if (KEY(record, "tags")) {
            json_object_object_foreach(KEY(record, "tags"), tag, value) {
                append(&all, " %s=%s", tag, json_object_get_string(value));
            }
        }
        if (KEY(record, "key"))
            append(&all, " #%s", TEXT(record, "key"));
    }
    json_object_put(log);
    return take(&all);
}

TEST(inner_kernels_inherit_tags_but_no_key) {
    tks_set("TICKSLOT_LOG", "log");
    beginKernel("file");
    TAG_KERNEL("stage", "frag");
    TAG_KERNEL("simd", "8");
    setKernelKey(UINT64_MAX);
    beginKernel("f");
    TAG_KERNEL("simd", "sixteen");
    TAG_KERNEL("retry", "");
    setKernelKey(0);
    endKernel();
    run_kernel("g", 1);
    endKernel();
    run_kernel("next", 1);
    SAME(logged_kernels(), "f retry= simd=sixteen stage=frag #0; g simd=8 stage=frag; "
                           "file simd=8 stage=frag #18446744073709551615; next");
}

TEST(a_tag_is_copied_and_stays_text) {
    tks_set("TICKSLOT_LOG", "log");
    char value[] = ODD_NAME;
    beginKernel("k");
    TAG_KERNEL("v", value);
    value[0] = 0;
    dumpAllTimers(NULL, true);
    HAS(printed(), "[v=\"\\\\t\\n\\x1B\\xFF");
    SAME(logged_kernels(), "k v=" ODD_NAME_AS_READ);
    EQUAL(count_of(read_file("log"), "{\"v\":"), 1);
}

TEST(a_tag_past_a_limit_is_dropped_with_a_fault) {
    tks_set("TICKSLOT_LOG", "log");
    beginKernel("k");
    TAG_KERNEL(repeat('t', 1024), repeat('v', 1024));
    TAG_KERNEL(repeat('u', 1025), "");
    TAG_KERNEL("long", repeat('v', 1025));
    TAG_KERNEL(NULL, "");
    TAG_KERNEL("null", NULL);
    for (int i = 1; i <= 32; i++)
        TAG_KERNEL(format("n%d", i), "old");
    TAG_KERNEL("n1", "new");
    SAME(faults(), "tag: tag: id: id: tag:");
    const char *kernels = logged_kernels();
    EQUAL(count_of(kernels, "="), 32);
    HAS(kernels, "k n1=new n10=old ");
    HAS(kernels, format(" %s=%s", repeat('t', 1024), repeat('v', 1024)));
    LACKS(kernels, "n32");
}

TEST(a_kernel_can_be_named_anew) {
    beginKernel("unparsed");
    SPEND(A, 1);
    setKernelName("main");
    SPEND(B, 2);
    endKernel();
    beginKernel("other");
    setKernelName(NULL);
    endKernel();
    SAME(finished(), "main 3: A 1/1/1 B 1/2/2; unnamed 0:");
}

TEST(a_new_name_past_the_limit_is_cut_with_a_fault) {
    beginKernel("k");
    setKernelName(repeat('n', 65537));
    endKernel();
    SAME(records(), format("%s 0: name=1", repeat('n', 65536)));
}

TEST(the_unnamed_kernel_can_be_named_until_it_ends) {
    tks_set("TICKSLOT_LOG", "log");
    setKernelName("file");
    TAG_KERNEL("stage", "frag");
    setKernelKey(1);
    run_kernel("inner", 1);
    resetPerKernel();
    SPEND(A, 1);
    SAME(logged_kernels(), "inner stage=frag; file stage=frag #1; -");
    HAS(read_file("log"), "\"outer\":\"file\",\"outer_seq\":1,\"seq\":2,");
    LACKS(read_file("log"), "unfinished");
}

TEST(a_dump_takes_the_tags_and_the_next_kernel_has_none) {
    tks_set("TICKSLOT_LOG", "log");
    for (int i = 0; i < 3; i++) {
        if (!i)
            TAG_KERNEL("simd", "8");
        SPEND(A, 1);
        dumpAllTimers("main", true);
    }
    const char *tables = printed();
    EQUAL(count_of(tables, "kernel main [simd=8]: 1 ns\n"), 1);
    EQUAL(count_of(tables, "kernel main: 1 ns\n"), 2);
    SAME(logged_kernels(), "main simd=8; main; main");
}

TEST(a_reset_keeps_what_a_named_kernel_is) {
    tks_set("TICKSLOT_LOG", "log");
    beginKernel("k");
    TAG_KERNEL("simd", "8");
    setKernelKey(7);
    resetPerKernel();
    SAME(logged_kernels(), "k simd=8 #7; k simd=8 #7");
}

TEST(while_timers_are_off_no_kernel_is_changed) {
    tks_set("TICKSLOT_LOG", "log");
    beginKernel("outer");
    enableTimers(false);
    beginKernel("skipped");
    setKernelName("renamed");
    setKernelKey(1);
    TAG_KERNEL("simd", "8");
    SAME(logged_kernels(), "outer");
}

TEST(tables_phases_and_the_summary_tell_variants_apart) {
    tks_set("TICKSLOT_PRINT", "kernels,phases");
    beginKernel("main");
    TAG_KERNEL("stage", "frag");
    TAG_KERNEL("simd", "16");
    setKernelKey(7);
    SPEND(A, 5);
    endKernel();
    const char *text = printed();
    HAS(text, "phases of main [simd=16, stage=frag] #7\n");
    HAS(text, "kernel main [simd=16, stage=frag] #7: 5 ns\n");
    dumpProcessTimers();
    HAS(printed(), "5 ns  main [simd=16, stage=frag] #7\n");
}

TEST_EACH(the_trace_has_the_last_name_with_its_tags_and_key, 2) {
    tks_set("TICKSLOT_TRACE", "trace");
    beginKernel("unparsed");
    for (int i = 0; i < (each ? 5000 : 1); i++)
        SPEND(A, 1);
    setKernelName("main");
    TAG_KERNEL("simd", "8");
    setKernelKey(7);
    endKernel();
    beginKernel("keyed");
    setKernelKey(8);
    tks_release();
    ck_assert(!strncmp(spans_of("trace"), "@main{ Alpha{ +1 }", 18));
    const char *trace = read_file("trace");
    HAS(trace, "\"name\":\"main\",\"args\":{\"tags\":{\"simd\":\"8\"},\"key\":\"7\"},");
    HAS(trace, "\"name\":\"keyed\",\"args\":{\"key\":\"8\"},");
    LACKS(trace, "unparsed");
}

TEST(the_focus_goes_by_the_last_name) {
    tks_set("TICKSLOT_TRACE", "trace");
    tks_set("TICKSLOT_FOCUS", "yes");
    for (int kernel = 0; kernel < 2; kernel++) {
        TIME_KERNEL("unparsed");
        for (int i = 0; i < 5000; i++)
            SPEND(A, 1);
        setKernelName(kernel ? "yes" : "no");
    }
    tks_release();
    const char *spans = spans_of("trace");
    HAS(spans, "@yes{ Alpha{");
    EQUAL(count_of(spans, "Alpha"), 5000);
}
