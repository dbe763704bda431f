/* Numbers as they are typed and shown, and whole files. */
#include "unit.h"

#include "harness/cli/quantity.h"
#include "harness/util/file.h"
#include "harness/util/text.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static uint64_t parsed(bool (*parse)(const char *, uint64_t *), const char *text) {
    uint64_t value = 0;
    assert_true(parse(text, &value));
    return value;
}

TEST(counts_are_decimal_and_sizes_binary) {
    assert_int_equal(parsed(parse_count, "10k"), 10000);
    assert_int_equal(parsed(parse_count, "1.1K"), 1100);
    assert_int_equal(parsed(parse_count, "18446744073709551615"), UINT64_MAX);
    assert_int_equal(parsed(parse_size, "128M"), 128 << 20);
    assert_int_equal(parsed(parse_size, "1.5 kib"), 1536);
}

TEST(times_have_units) {
    double seconds = 0;
    assert_true(parse_seconds("5ms", &seconds) && fabs(seconds - 0.005) < 1e-12);
    assert_true(parse_seconds("5m", &seconds) && seconds == 300);
    assert_true(parse_seconds("2", &seconds) && seconds == 2);
    assert_false(parse_seconds("5k", &seconds));
}

TEST(anything_else_is_refused) {
    const char *wrong[] = {"",
                           "k",
                           "-1",
                           "1e3",
                           "0x10",
                           "nan",
                           "1kk",
                           "5ms",
                           "1.",
                           "0.5",
                           "99999999999999999999",
                           "99999999999G"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        uint64_t value;
        assert_false(parse_count(wrong[i], &value));
        assert_false(parse_size(wrong[i], &value));
    }
}

TEST(figures_have_three_digits) {
    assert_string_equal(format_bytes(512).text, "512 B");
    assert_string_equal(format_bytes(1536).text, "1.50 KiB");
    assert_string_equal(format_bytes(128 << 20).text, "128 MiB");
    assert_string_equal(format_seconds(0.9996).text, "1.00 s");
    assert_string_equal(format_seconds(0.009996).text, "10.0 ms");
    assert_string_equal(format_seconds(NAN).text, "-");
    assert_string_equal(format_count(1234567).text, "1,234,567");
    assert_string_equal(format_count_option(20000).text, "20k");
    assert_string_equal(format_size_option(3 << 19).text, "1536K");
}

TEST(a_failed_write_leaves_the_old_file) {
    char folder[] = "/tmp/cyclebench-test-XXXXXX";
    assert_non_null(mkdtemp(folder));
    char *path = text_printf("%s/file", folder);
    assert_true(file_write_whole(path, "old", 3));

    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool written = file_write_whole(path, "too long", 8);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(written);

    size_t length;
    char *text = file_read(path, 3, &length);
    assert_string_equal(text, "old");
    assert_null(file_read(path, 2, &length));
    assert_int_equal(errno, EFBIG);
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0); /* so no draft is left */
    free(text);
    free(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_decimal_and_sizes_binary), cmocka_unit_test(times_have_units),
        cmocka_unit_test(anything_else_is_refused), cmocka_unit_test(figures_have_three_digits),
        cmocka_unit_test(a_failed_write_leaves_the_old_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
