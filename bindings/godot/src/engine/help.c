#include "engine/help.h"

static void add(gd_value *xml, const char *text)
{
    gd_call(xml, "append", GD_ARGS(gd_string(text)));
}

static const char *escaped(const char *text)
{
    return gd_to_text(gd_call(gd_string(text), "xml_escape", NULL));
}

static void add_methods(gd_value *xml, const char *tag, const gd_method *methods)
{
    for (const gd_method *each = methods; each && each->name; each++)
        add(xml,
            gd_format("<%s name=\"%s\"><description>%s</description></%s>", tag, each->name, escaped(each->help), tag));
}

void gd_add_help(const gd_class *class)
{
    gd_value *xml = gd_construct(GD_TYPE(PACKED_STRING_ARRAY), NULL);
    add(xml, gd_format("<?xml version=\"1.0\"?><class name=\"%s\" inherits=\"%s\">", class->name, class->parent));
    add(xml, gd_format("<brief_description>%s</brief_description>", escaped(class->brief)));
    add(xml, gd_format("<description>%s</description><methods>", escaped(class->help)));
    add_methods(xml, "method", class->virtuals);
    add_methods(xml, "method", class->methods);
    add(xml, "</methods><signals>");
    add_methods(xml, "signal", class->signals);
    add(xml, "</signals><members>");
    for (int32_t i = 0; gd_property_at(class, i); i++) {
        const gd_property *property = gd_property_at(class, i);
        add(xml, gd_format("<member name=\"%s\" type=\"\">%s</member>", property->value.name, escaped(property->help)));
    }
    add(xml, "</members></class>");

    /* Only the editor has this function. */
    const GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars load =
        (GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars)(void (*)(void))gd.find(
            "editor_help_load_xml_from_utf8_chars");
    load(gd_to_text(gd_call(gd_string(""), "join", GD_ARGS(xml))));
}
