#include "core/organisation/levels.h"

#include "core/base/text.h"

GStrv levels_named(const Settings *settings) {
    const char *list = settings_text(settings, "organisation.levels");
    g_autofree char *lower = g_ascii_strdown(list ? list : "", -1);
    return text_split(lower, ",");
}
