/* Totals rows are found by what they are, and chance does not make one. */
#include "support/shell.h"

#include <criterion/criterion.h>
#include <glib.h>

TestSuite(totals, .init = shell_enter, .fini = shell_leave);

#define HEAD "name,value,weight\n"
#define NORTH "Kiln,30,12\nPress,22,9\n"
#define SOUTH "Van,14,7\nSign,9,4\n"
#define ALL "--capacity 1e9 "

/* Each has items worth 75 in all. */
static const char *const WITH_TOTALS[] = {
    HEAD NORTH "V\u00e4lisumma,52,21\n" SOUTH "V\u00e4lisumma,23,11\nKaikki,75,32\n",
    HEAD NORTH "North,52,21\n" SOUTH "South,23,11\n",
    HEAD NORTH ",52,21\n" SOUTH,
    HEAD NORTH "\u5c0f\u8ba1,52,21\n" SOUTH,
    HEAD NORTH "North,52,21\n" SOUTH "South,23,11\nTotal,75,32\n",
    HEAD NORTH "Subtotal,52,21\n" SOUTH "Subtotal,23,11\nKaikki,75,32\n",
    HEAD NORTH SOUTH "Kaikki,75,32\n",
    HEAD "Kaikki,75,32\n" NORTH SOUTH,
    HEAD "North,52,21\n" NORTH "South,23,11\n" SOUTH,
    HEAD NORTH "North,52,21\nVan,14,7\nEast,14,7\nSign,9,4\nWest,9,4\nSouth,23,11\nKaikki,75,32\n",
    HEAD NORTH ",,21\n" SOUTH ",,11\n",
    HEAD "a,10,100\nb,20,200\nc,30,300\nNorth,60,600\nd,7,70\ne,8,81\nSouth,15,151\n",
    HEAD "a,30,1200.33\nb,22,900.33\nNorth,52,2100.67\nc,14,700.33\nd,9,400.33\nSouth,23,1100.67\n",
    "value,weight\n30,12\n22,9\n52,21\n14,7\n9,4\n23,11\n",
};

Test(totals, are_asked_about_and_left_out) {
    for (size_t i = 0; i < G_N_ELEMENTS(WITH_TOTALS); i++) {
        check_samples(&(sample){WITH_TOTALS[i], ALL, "this looks like a totals row"}, 1, 1);
        check_samples(&(sample){WITH_TOTALS[i], ALL "--totals skip", "\"value\":75,"}, 1, 0);
    }
    expect_run("pannier solve $SAMPLES/subtotals-german.csv --capacity 42 --totals skip --json", 0,
               "\"value\":75,");
    expect_run(
        "pannier solve $SAMPLES/table-totals-filtered.xlsx --capacity 18 --totals skip --json", 0,
        "\"value\":21,");
}

Test(totals, other_columns_keep_their_rows) {
    const sample samples[] = {
        {"name,value,weight,site,must,count\nKiln,30,12,a,,1\nPress,22,9,a,x,2\nNorth,52,21,,,"
         "\nVan,14,7,b,,1\nSign,9,4,b,x,1\nSouth,23,11,,,\n",
         ALL "--totals skip --group site --require must",
         "\"items\":[1,3],\"counts\":[2,1],\"lines\":[3,6]"},
        {WITH_TOTALS[1], ALL "--totals keep", "\"value\":150,"},
        {WITH_TOTALS[1], ALL "--totals skip", "left out as totals: line 4, line 7"},
        {WITH_TOTALS[4], ALL "--exclude name=North --exclude name=South --exclude name=Total",
         "\"value\":75,"},
        {"amount\n120.50\n75.25\n195.75\n310.10\n45.30\n355.40\n",
         "--weight amount --fill --totals skip " ALL, "\"value\":551.15,"},
    };
    CHECK(samples, 0);
}

Test(totals, one_subtotal_among_other_rows) {
    const char *sheet =
        HEAD "A,12000,5000\nB,9000,7000\nC,30000,11000\nNorth,51000,23000\nD,4000,4000\n";
    check_samples(&(sample){sheet, ALL, "this looks like a totals row"}, 1, 1);
    const sample samples[] = {
        {sheet, ALL "--totals skip", "\"value\":55000,"},
        {"name,size\nA,1234.56\nB,789.01\nBalance,2023.57\n", ALL "--fill",
         "line 4; if they are totals"},
        {"name,vendor,value,weight\nA,Shell,5,4\nB,Total,100,5\nTotal,,105,9\n",
         ALL "--totals skip", "\"value\":105,"},
    };
    CHECK(samples, 0);
}

Test(totals, chance_refuses_no_file) {
    static const sample samples[] = {
        {HEAD "a,1,2\nb,2,3\nc,3,5\n", ALL, "\"value\":6,"},
        {HEAD "a,1,2\nb,2,3\nc,3,5\n", ALL "--totals skip", "\"value\":6,"},
        {HEAD "a,1,2\nb,2,3\nc,4,4\nd,7,9\n", ALL, "\"value\":14,"},
        {HEAD "a,1,2\nb,2,3\nc,4,4\nd,7,9\n", ALL, "if they are totals, say --totals skip"},
        {HEAD "a,60,10\nb,100,20\nc,160,30\nd,5,5\n", ALL, "\"value\":325,"},
        {HEAD "a,1,2\nb,2,3\nc,3,5\nTotal,6,10\n", ALL "--totals skip", "\"value\":6,"},
        {HEAD "a,123456,789012\nb,123456,789012\nc,345678,901234\nd,345678,901234\n", ALL,
         "\"value\":938268,"},
        {HEAD "Summer 1,5,5\nSummer 2,5,5\n", ALL, "\"value\":10,"},
        {"name,size\na,1\nb,2\nc,3\nd,5\ne,8\nf,13\n", ALL "--fill", "\"value\":32,"},
        {"name,size\na,55.10\nb,61.70\nc,116.80\n", ALL "--fill", "\"value\":233.6,"},
    };
    CHECK(samples, 0);
}

/* The same rows, first as they are and then with a subtotal after each block. */
Test(totals, random_sheets) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 150; round++) {
        g_autoptr(GString) plain = g_string_new(HEAD);
        g_autoptr(GString) summed = g_string_new(HEAD);
        int most = round % 3 == 0 ? 5 : round % 3 == 1 ? 20 : 5000;
        int total = 0;
        for (int block = 0, blocks = g_rand_int_range(random, 2, 5); block < blocks; block++) {
            int sums[2] = {0, 0};
            for (int i = 0, rows = g_rand_int_range(random, 2, 5); i < rows; i++) {
                int own[2] = {g_rand_int_range(random, 1, most), g_rand_int_range(random, 1, most)};
                g_string_append_printf(plain, "r%d%d,%d,%d\n", block, i, own[0], own[1]);
                g_string_append_printf(summed, "r%d%d,%d,%d\n", block, i, own[0], own[1]);
                sums[0] += own[0];
                sums[1] += own[1];
            }
            g_string_append_printf(summed, "block %d,%d,%d\n", block, sums[0], sums[1]);
            total += sums[0];
        }
        g_autofree char *value = g_strdup_printf("\"value\":%d,", total);
        check_samples(&(sample){plain->str, ALL, value}, 1, 0);
        check_samples(&(sample){summed->str, ALL "--totals skip", value}, 1, 0);
    }
}
