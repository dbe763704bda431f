/* The report's escapes and axes. */
#include "harness/report/axis.h"
#include "harness/report/escape.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void gnuplot_strings_hold_nothing_active(void **state) {
    (void)state;
    assert_string_equal(gnuplot_string("php82 (a/b.php), 1k"), "\"php82 (a/b.php), 1k\"");
    assert_string_equal(gnuplot_string("`a`@b\n\\"), "\"\\140a\\140\\100b \\134\"");
    assert_string_equal(gnuplot_string("\"12x3"), "\"\\042\\061\\062x3\"");
}

static void page_text_is_escaped(void **state) {
    (void)state;
    assert_string_equal(html_text("<a href='x'>&\""), "&#60;a href=&#39;x&#39;&#62;&#38;&#34;");
}

static void shortening_keeps_characters_whole(void **state) {
    (void)state;
    assert_string_equal(shortened("ääääö", 5), "ääääö");
    assert_string_equal(shortened("äëïxöü", 5), "äë…öü");
}

static const char *ticks_of(chart_unit unit, chart_scale scale, double least, double most) {
    axis_extent extent = {0};
    axis_include(&extent, least);
    axis_include(&extent, most);
    axis fitted = axis_fit(&(chart_axis){"x", unit, .scale = scale}, extent, 5, 0);
    char *text = text_printf("%s:", fitted.title);
    FOR_EACH (tick, fitted.ticks)
        text_append(&text, " %s;", tick->label);
    return pooled(text);
}

static void ticks_are_round_and_carry_units(void **state) {
    (void)state;
    assert_string_equal(ticks_of(UNIT_BYTES, SCALE_AUTO, 0x1p20, 0x7p20), "x (MiB): 0; 2; 4; 6;");
    assert_string_equal(ticks_of(UNIT_BYTES, SCALE_AUTO, 0x1p18, 0x1p24),
                        "x (log scale): 256 KiB; 1 MiB; 4 MiB; 16 MiB;");
    assert_string_equal(ticks_of(UNIT_SECONDS, SCALE_LOG, 1e-4, 0.1),
                        "x (log scale): 100 us; 1 ms; 10 ms; 100 ms;");
    assert_string_equal(ticks_of(UNIT_SECONDS, SCALE_AUTO, 0, 0.031), "x (ms): 0; 10; 20; 30;");
    assert_string_equal(ticks_of(UNIT_BYTES, SCALE_ZOOM, 800, 900), "x (B): 800; 900;");
    assert_string_equal(ticks_of(UNIT_COUNT, SCALE_LINEAR, 1, 1600), "x: 0; 500; 1k; 1.5k;");
}

/* gnuplot refuses an empty range, and draws ticks of its own if it is given none. */
static void every_extent_gets_a_range_and_ticks(void **state) {
    (void)state;
    const double values[] = {NAN, 0, 1e-300, 3e-9, 0.7, 1, 1023, 4e9, 9e18, INFINITY};
    const size_t count = COUNT_OF(values);
    for (size_t pair = 0; pair < count * count; pair++) {
        axis_extent extent = {0};
        axis_include(&extent, values[pair / count]);
        axis_include(&extent, values[pair % count]);
        for (chart_unit unit = UNIT_COUNT; unit <= UNIT_PERCENT; unit++) {
            for (chart_scale scale = SCALE_LINEAR; scale <= SCALE_ZOOM; scale++) {
                axis fitted = axis_fit(&(chart_axis){"x", unit, .scale = scale}, extent, 4, 0.05);
                assert_true(fitted.low < fitted.high && fitted.high >= extent.most);
                assert_true(fitted.logarithmic ? fitted.low > 0 : fitted.low >= 0);
                assert_in_range(fitted.ticks.count, 1, 4);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gnuplot_strings_hold_nothing_active),
                                       cmocka_unit_test(page_text_is_escaped),
                                       cmocka_unit_test(shortening_keeps_characters_whole),
                                       cmocka_unit_test(ticks_are_round_and_carry_units),
                                       cmocka_unit_test(every_extent_gets_a_range_and_ticks)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    pool_release();
    return failures;
}
