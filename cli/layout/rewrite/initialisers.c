#include "rewrite/initialisers.h"

#include "read/cursor.h"

/* What a member's initialisers do with the others. To lend is to hand on `this`, or a member in a
 * way that lets it be written, then or later. */
enum { READS = 1, LENDS = 2 };

struct scan {
    GHashTable *indices;  /* from a name to 1 + the index of the member that holds it */
    GHashTable *users_of; /* from a parameter to an array of the members that use it */
    GArray *precedences;
    guint8 *habits; /* for each member */
    size_t first_field;
    size_t current; /* the member being initialised */
};

static void index_names(struct scan *scan, const struct member *member, size_t index)
{
    g_hash_table_insert(scan->indices, (void *)(guintptr)member->name, GSIZE_TO_POINTER(index + 1));
    for (size_t i = 0; !*member->name && member->nested && i < member->nested->member_count; i++)
        index_names(scan, &member->nested->members[i], index);
}

/* 0 if the cursor names no member of the record's own. */
static size_t number_of(const struct scan *scan, CXCursor cursor)
{
    g_autofree char *name = cursor_name(cursor);
    return *name ? GPOINTER_TO_SIZE(g_hash_table_lookup(scan->indices, name)) : 0;
}

static void keep_order(struct scan *scan, size_t one, size_t other)
{
    struct precedence precedence = {MIN(one, other), MAX(one, other)};
    if (one != other)
        g_array_append_val(scan->precedences, precedence);
}

static void follow_all(struct scan *scan, size_t member)
{
    for (size_t i = scan->first_field; i < member; i++)
        keep_order(scan, i, member);
}

static void use_this(struct scan *scan)
{
    scan->habits[scan->current] |= READS | LENDS;
    follow_all(scan, scan->current);
}

/* An implicit conversion, to a scalar's value or to const, is an unexposed expression. */
static void use_member(struct scan *scan, size_t member, CXCursor access, CXCursor parent)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(access));
    bool is_scalar = type.kind != CXType_Record && type.kind != CXType_ConstantArray;
    bool only_reads = parent.kind == CXCursor_UnexposedExpr &&
                      (is_scalar || clang_isConstQualifiedType(clang_getCursorType(parent)));
    scan->habits[scan->current] |= only_reads ? READS : READS | LENDS;
    keep_order(scan, member, scan->current);
}

/* After a loan, an initialiser that reads one member may depend on any that came before. */
static void follow_lenders(struct scan *scan, size_t count)
{
    bool is_lent = false;
    for (size_t i = scan->first_field; i < count; i++) {
        if (is_lent && scan->habits[i])
            follow_all(scan, i);
        for (size_t reader = 0; scan->habits[i] & LENDS && reader < i; reader++)
            if (scan->habits[reader])
                keep_order(scan, reader, i);
        is_lent |= scan->habits[i] & LENDS;
    }
}

/* One initialiser can move from, or advance, a parameter that the next one uses. */
static void use_parameter(struct scan *scan, CXCursor parameter)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(parameter));
    bool is_reference = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
    if (is_reference ? clang_isConstQualifiedType(clang_getPointeeType(type))
                     : type.kind != CXType_Record && type.kind != CXType_Unexposed)
        return;
    GArray *users = g_hash_table_lookup(scan->users_of, cursor_key(parameter));
    if (!users)
        g_hash_table_insert(scan->users_of, cursor_key(parameter),
                            users = g_array_new(FALSE, FALSE, sizeof(size_t)));
    for (guint i = 0; i < users->len; i++)
        keep_order(scan, g_array_index(users, size_t, i), scan->current);
    g_array_append_val(users, scan->current);
}

/* libclang shows no child for an implicit `this`. */
static bool is_on_this(CXCursor access)
{
    g_autoptr(GArray) children = cursor_children(access);
    for (guint i = 0; i < children->len; i++)
        if (clang_isExpression(CURSOR_AT(children, i).kind))
            return CURSOR_AT(children, i).kind == CXCursor_CXXThisExpr;
    return true;
}

static enum CXChildVisitResult find_reads(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct scan *scan = data;
    CXCursor used = clang_getCursorReferenced(cursor);
    if (cursor.kind == CXCursor_MemberRefExpr && is_on_this(cursor)) {
        size_t number = number_of(scan, cursor);
        if (number)
            use_member(scan, number - 1, cursor, parent);
        else if (used.kind != CXCursor_VarDecl)
            use_this(scan);
        return CXChildVisit_Continue;
    }
    if (cursor.kind == CXCursor_CXXThisExpr)
        use_this(scan);
    if (cursor.kind == CXCursor_DeclRefExpr && used.kind == CXCursor_ParmDecl)
        use_parameter(scan, used);
    return CXChildVisit_Recurse;
}

static void scan_expression(struct scan *scan, size_t number, CXCursor expression)
{
    scan->current = number - 1;
    if (number && clang_isExpression(expression.kind) &&
        find_reads(expression, expression, scan) == CXChildVisit_Recurse)
        clang_visitChildren(expression, find_reads, scan);
}

/* Each initialiser is two children: a reference to the member, and then its expression. */
static bool scan_constructor(struct scan *scan, CXCursor declaration)
{
    CXCursor definition = clang_getCursorDefinition(declaration);
    /* A private copy constructor with no definition is how older code deletes one. */
    if (clang_Cursor_isNull(definition))
        return clang_CXXMethod_isDefaulted(declaration) ||
               clang_getCursorAvailability(declaration) == CXAvailability_NotAvailable ||
               (clang_CXXConstructor_isCopyConstructor(declaration) &&
                clang_getCXXAccessSpecifier(declaration) == CX_CXXPrivate);
    g_autoptr(GArray) children = cursor_children(definition);
    for (guint i = 1; i < children->len; i++)
        if (CURSOR_AT(children, i - 1).kind == CXCursor_MemberRef)
            scan_expression(scan, number_of(scan, CURSOR_AT(children, i - 1)),
                            CURSOR_AT(children, i));
    return true;
}

static bool scan_class(struct scan *scan, CXCursor definition)
{
    bool is_complete = true;
    g_autoptr(GArray) children = cursor_children(definition);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if (child.kind == CXCursor_Constructor ||
            clang_getTemplateCursorKind(child) == CXCursor_Constructor) {
            is_complete &= scan_constructor(scan, child);
        } else if (cursor_is_record(child) && clang_Cursor_isAnonymousRecordDecl(child)) {
            scan_class(scan, child);
        } else if (child.kind == CXCursor_FieldDecl) {
            g_autoptr(GArray) parts = cursor_children(child);
            for (guint p = 0; p < parts->len; p++)
                scan_expression(scan, number_of(scan, child), CURSOR_AT(parts, p));
        }
    }
    return is_complete;
}

GArray *initialisers_precedences(CXCursor definition, const struct record *record)
{
    g_autoptr(GHashTable) indices = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) uses =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) precedences = g_array_new(FALSE, FALSE, sizeof(struct precedence));
    g_autoptr(GPtrArray) scratch = scratch_new();
    guint8 *habits = SCRATCH_NEW(scratch, guint8, record->member_count);
    struct scan scan = {indices, uses, precedences, habits, record->base_count, 0};
    for (size_t i = record->base_count; i < record->member_count; i++)
        index_names(&scan, &record->members[i], i);
    if (!scan_class(&scan, definition))
        return nullptr;
    follow_lenders(&scan, record->member_count);
    return g_steal_pointer(&precedences);
}
