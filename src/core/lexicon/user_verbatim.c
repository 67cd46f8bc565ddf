/* A lexicon's verbatim forms in SSML, where they are markup. */
#include "core/lexicon/user_lexicon.h"
#include "core/text/expat_memory.h"

void user_add_markup(slice form, buf *out)
{
    /* The "M" is the kind of frame that this becomes. */
    buf_printf(out, "%cM%.*s%c", USER_MARKUP_OPEN, (int)form.len, form.at, USER_MARKUP_CLOSE);
}

void user_add_escaped(slice text, buf *out)
{
    for (size_t i = 0; i < text.len; i++) {
        if (text.at[i] && strchr("<>&\"'", text.at[i]))
            buf_printf(out, "&#%d;", text.at[i]);
        else
            buf_add_byte(out, text.at[i]);
    }
}

bool user_check_xml(slice form, const char **fault)
{
    XML_Parser parser = mem_expat_parser();
    if (!parser)
        return false;
    bool is_sound = XML_Parse(parser, "<s>", 3, false) &&
                    XML_Parse(parser, form.at, (int)form.len, false) &&
                    XML_Parse(parser, "</s>", 4, true);
    enum XML_Error code = XML_GetErrorCode(parser);
    XML_ParserFree(parser);
    *fault = is_sound ? NULL : XML_ErrorString(code);
    return code != XML_ERROR_NO_MEMORY;
}
