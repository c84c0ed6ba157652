#include "report/document/axis.h"

enum { MOST_STEPS = 6 };

static void choose_unit(Axis *axis, double size) {
    static const struct {
        ColumnType type;
        double unit, from;
        const char *suffix;
    } UNITS[] = {
        {COLUMN_RATIO, 0.01, 0, "%"},
        {COLUMN_SECONDS, 1, 0, " s"},
        {COLUMN_SECONDS, MINUTE, 3 * MINUTE, " min"},
        {COLUMN_SECONDS, HOUR, 3 * HOUR, " h"},
        {COLUMN_SECONDS, DAY, 4 * DAY, " d"},
        {COLUMN_BYTES, MIB, 0, " MiB"},
        {COLUMN_BYTES, GIB, GIB, " GiB"},
        {COLUMN_BYTES, GIB * KIB, GIB * KIB, " TiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (UNITS[i].type == axis->type && size >= UNITS[i].from) {
            axis->unit = UNITS[i].unit;
            axis->suffix = UNITS[i].suffix;
        }
}

/* The first of 1, 2 and 5 times a power of ten that is at least `least`. */
static double round_step(double least) {
    const double power = pow(10, floor(log10(least))), leading = least / power - 1e-9;
    if (leading <= 2)
        return power * ceil(leading);
    return power * (leading <= 5 ? 5 : 10);
}

Axis axis_new(double low, double high, ColumnType type) {
    low = fmin(low, 0);
    high = fmax(high, 0);
    if (high - low < 1e-9)
        high = 1;
    Axis axis = {type, .unit = 1, .suffix = ""};
    choose_unit(&axis, fmax(high, -low));
    axis.step = round_step((high - low) / axis.unit / MOST_STEPS) * axis.unit;
    if (type == COLUMN_COUNT)
        axis.step = fmax(axis.step, 1);
    axis.low = floor(low / axis.step + 1e-9) * axis.step;
    axis.steps = (int)fmax(ceil((high - axis.low) / axis.step - 1e-9), 1);
    return axis;
}

double axis_position(const Axis *axis, double value) {
    return (value - axis->low) / (axis->step * axis->steps);
}

Human axis_label(const Axis *axis, int tick) {
    const double step = axis->step / axis->unit, steps_from_zero = round(axis->low / axis->step) + tick;
    Human label = human_fixed(steps_from_zero * step, (int)fmax(ceil(-log10(step) - 1e-9), 0));
    g_strlcat(label.text, axis->suffix, sizeof label.text);
    return label;
}
