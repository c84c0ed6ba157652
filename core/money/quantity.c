#include "core/money/quantity.h"

Wide quantity_per_hour(const char *resource) {
    return (Wide)HOUR * MICROS * (strcmp(resource, "mem_gib") == 0 ? GIB : 1000);
}

Decimal quantity_cost(const char *resource, Wide quantity, Decimal price, int places) {
    return decimal_scale(price, quantity, quantity_per_hour(resource), places);
}

Decimal quantity_hours(const char *resource, Wide quantity) {
    return quantity_cost(resource, quantity, DECIMAL_ONE, 6);
}

Wide quantity_of_hours(const char *resource, Decimal hours) {
    return decimal_scale(quantity_per_hour(resource), hours, DECIMAL_ONE, DECIMAL_PLACES);
}
