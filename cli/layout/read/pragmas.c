#include "read/pragmas.h"

#include "common/scratch.h"
#include "read/cursor.h"
#include "read/flags.h"
#include <string.h>

#define LABEL "snug record "
#define SHOWN "value of #pragma pack(show) == "

/* clang shows 8 when no pragma is in force. This member is an error unless the 8 is real. */
#define NOT_EIGHT "snug_not_eight"
#define TEST_FOR_EIGHT                                                                             \
    "; struct snug_wide_%u { char c __attribute__((__aligned__(16))); }; char " NOT_EIGHT          \
    "[__alignof__(struct snug_wide_%u) == 8 ? 1 : -1];"

struct request {
    CXFile file;
    unsigned end; /* just after the closing brace */
    uint32_t pack;
    unsigned values; /* more than 1 if its file is included again */
    bool is_exact;
};

GHashTable *pragmas_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static struct request *request_for(GHashTable *packs, CXCursor record)
{
    struct request *request = g_hash_table_lookup(packs, cursor_key(record));
    if (!request) {
        request = g_new0(struct request, 1);
        request->end =
            location_offset(clang_getRangeEnd(clang_getCursorExtent(record)), &request->file);
        g_hash_table_insert(packs, cursor_key(record), request);
    }
    return request;
}

uint32_t pragmas_ask(GHashTable *packs, CXCursor record)
{
    return request_for(packs, record)->pack;
}

bool pragmas_ask_exactly(GHashTable *packs, CXCursor record, uint32_t *pack)
{
    struct request *request = request_for(packs, record);
    request->is_exact = true;
    *pack = request->pack;
    return request->values == 1;
}

static int compare_requests(const void *left, const void *right)
{
    const struct request *a = *(void *const *)left;
    const struct request *b = *(void *const *)right;
    if (a->file != b->file)
        return (guintptr)a->file < (guintptr)b->file ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

/* The file of request `*next` with the pragmas for all of its requests, which it steps over. */
static struct CXUnsavedFile edit_file(const Unit *unit, const GPtrArray *requests, guint *next,
                                      Scratch *scratch)
{
    CXFile file = ((struct request *)requests->pdata[*next])->file;
    size_t size = 0;
    const char *text = clang_getFileContents(unit->tu, file, &size);
    GString *edited = g_string_new(NULL);
    size_t copied = 0;
    for (; *next < requests->len; ++*next) {
        struct request *request = requests->pdata[*next];
        if (request->file != file)
            break;
        request->values = 0;
        if (request->end == 0 || text[request->end - 1] != '}')
            continue;
        g_string_append_len(edited, text + copied, (gssize)(request->end - 1 - copied));
        g_string_append_printf(edited, " _Pragma(\"message \\\"" LABEL "%u\\\"\")", *next);
        g_string_append(edited, " _Pragma(\"pack(show)\") ");
        if (request->is_exact)
            g_string_append_printf(edited, TEST_FOR_EIGHT, *next, *next);
        copied = request->end - 1;
    }
    g_string_append_len(edited, text + copied, (gssize)(size - copied));
    struct CXUnsavedFile unsaved = {scratch_keep(scratch, take_string(clang_getFileName(file))),
                                    edited->str, edited->len};
    scratch_keep(scratch, g_string_free(edited, FALSE));
    return unsaved;
}

static void read_answers(const Unit *unit, const GPtrArray *requests)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(unit->tu);
    guint64 number = G_MAXUINT64;
    struct request *request = NULL;
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        g_autofree char *text =
            take_string(clang_getDiagnosticSpelling(clang_getDiagnosticInSet(all, i)));
        if (g_str_has_prefix(text, LABEL)) {
            number = g_ascii_strtoull(text + strlen(LABEL), NULL, 10);
        } else if (g_str_has_prefix(text, SHOWN) && number < requests->len) {
            request = requests->pdata[number];
            request->values++;
            request->pack = (uint32_t)g_ascii_strtoull(text + strlen(SHOWN), NULL, 10);
            number = G_MAXUINT64;
        } else if (request && request->pack == 8 && g_str_has_prefix(text, "'" NOT_EIGHT)) {
            request->pack = 0;
        }
    }
}

void pragmas_reveal(GHashTable *packs, const Unit *unit, const char *path, const GString *text,
                    const GPtrArray *flags)
{
    if (g_hash_table_size(packs) == 0)
        return;
    g_autoptr(GPtrArray) requests = g_ptr_array_new();
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, packs);
    for (void *request; g_hash_table_iter_next(&iterator, NULL, &request);)
        g_ptr_array_add(requests, request);
    g_ptr_array_sort(requests, compare_requests);

    g_autoptr(GPtrArray) scratch = scratch_new();
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct CXUnsavedFile));
    for (guint next = 0; next < requests->len;) {
        struct CXUnsavedFile edit = edit_file(unit, requests, &next, scratch);
        g_array_append_val(edits, edit);
    }
    g_autoptr(GPtrArray) louder = flags_new();
    flags_append(louder, flags);
    flags_remove(louder, "-w");
    flags_add(louder, "-Wsystem-headers");
    flags_add(louder, "-Wno-fatal-errors");
    flags_add(louder, "-ferror-limit=0");
    g_auto(Unit) again = unit_parse_again(unit, path, text, louder, edits);
    if (again.tu)
        read_answers(&again, requests);
}
