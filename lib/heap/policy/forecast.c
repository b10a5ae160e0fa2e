#include "heap/policy/forecast.h"

#include "heap/pages/mapping.h"
#include "heap/records/settings.h"

#include <snug/thread_local.h>

/* A trial is long enough that the program's other faults seldom decide it. Each byte that it finds
 * filled earns this many, or more if the last trial agreed. That also bounds the waste when a trial
 * is wrong, or a program changes its ways. */
constexpr size_t TRIAL_BYTES = FRAME / 2;
enum { FIRST_CREDIT_PER_BYTE = 3, CREDIT_PER_BYTE = 24 };

/* The new pages over which sparseness is averaged. */
constexpr size_t RECENT_BYTES = 16 * MIB;

struct verdict {
    size_t credit;
    bool is_filled;
    bool is_dense;
};

/* By whether blocks are zeroed, then by the highest bit of their size. A lost update does no harm.
 */
PROCESS_WIDE struct evidence {
    struct verdict verdicts[2][WORD_BITS];
    size_t sizes_seen;
    size_t new_pages, filled_pages; /* lately, of all sizes */
} snug_private_evidence;

static struct evidence *const evidence = &snug_private_evidence;

static SNUG_THREAD_LOCAL struct trial {
    size_t bytes;
    size_t faults_before;
    size_t sizes[2]; /* a bit for each verdict that took part */
} trial;

static struct verdict *verdict_on(struct purpose purpose)
{
    return &evidence->verdicts[purpose.is_zeroed][highest_bit(purpose.block_bytes)];
}

static void note_filling(size_t pages, size_t filled)
{
    size_t halvings = SNUG_PEEK(evidence->new_pages) > RECENT_BYTES / PAGE;
    SNUG_POKE(evidence->new_pages, (SNUG_PEEK(evidence->new_pages) >> halvings) + pages);
    SNUG_POKE(evidence->filled_pages, (SNUG_PEEK(evidence->filled_pages) >> halvings) + filled);
}

bool forecast_is_dense(struct purpose purpose)
{
    return SNUG_PEEK(verdict_on(purpose)->is_dense);
}

size_t forecast_sparseness(void)
{
    return max_size(SNUG_PEEK(evidence->new_pages) / (SNUG_PEEK(evidence->filled_pages) + 1), 1);
}

/* Far more faults than pages are the program's own, and prove nothing. */
static void update_verdict(struct verdict *verdict, size_t pages, size_t faults)
{
    bool is_filled = faults >= pages - pages / 5 && faults <= 4 * pages;
    size_t rate = SNUG_PEEK(verdict->is_filled) ? CREDIT_PER_BYTE : FIRST_CREDIT_PER_BYTE;
    SNUG_POKE(verdict->credit, is_filled ? capped_product(trial.bytes, rate) : 0);
    SNUG_POKE(verdict->is_filled, is_filled);
    SNUG_POKE(verdict->is_dense, faults >= pages / 5);
}

void forecast_review(void)
{
    if (trial.bytes < TRIAL_BYTES)
        return;
    size_t faults = os_usage().faults - trial.faults_before;
    size_t pages = trial.bytes / settings->os_page;
    note_filling(pages, min_size(faults, pages));
    for (size_t zeroed = 0; zeroed < 2; zeroed++)
        for (size_t sizes = trial.sizes[zeroed]; sizes; sizes &= sizes - 1)
            update_verdict(&evidence->verdicts[zeroed][lowest_bit(sizes)], pages, faults);
    forecast_drop_trial();
}

/* With no evidence either way, the system's own setting decides. */
static bool is_first_and_preferred(struct purpose purpose)
{
    size_t size = (size_t)1 << highest_bit(purpose.block_bytes);
    return size >= 2 * FRAME &&
           !(__atomic_fetch_or(&evidence->sizes_seen, size, __ATOMIC_RELAXED) & size) &&
           os_prefers_huge();
}

enum page_growth forecast_growth(struct purpose purpose, size_t slack)
{
    forecast_review();
    if (settings->huge_pages != HUGE_PAGES_AUTO)
        return GROW_SMALL_PAGES;
    /* Every page of smaller blocks gets a seal, whatever the program does. */
    if (purpose.block_bytes <= PAGE || SNUG_PEEK(verdict_on(purpose)->credit) > 0)
        return slack >= FRAME ? GROW_HUGE_AHEAD : GROW_HUGE_WITHIN;
    return is_first_and_preferred(purpose) ? GROW_HUGE_WITHIN : GROW_SMALL_PAGES;
}

void forecast_note(struct purpose purpose, size_t clean_bytes, size_t filled_bytes)
{
    size_t *credit = &verdict_on(purpose)->credit;
    size_t pages = clean_bytes / settings->os_page;
    if (filled_bytes > 0)
        SNUG_POKE(*credit, excess(SNUG_PEEK(*credit), filled_bytes));
    if (filled_bytes > 0 || purpose.block_bytes <= PAGE)
        note_filling(pages, pages);
    if (clean_bytes <= filled_bytes || pages_mapped_bytes() <= FIRST_CHUNK ||
        (trial.bytes == 0 && purpose.block_bytes <= PAGE))
        return;
    if (trial.bytes == 0)
        trial = (struct trial){.faults_before = os_usage().faults};
    trial.bytes += clean_bytes - filled_bytes;
    if (filled_bytes == 0)
        trial.sizes[purpose.is_zeroed] |= (size_t)1 << highest_bit(purpose.block_bytes);
}

void forecast_note_populated(size_t bytes)
{
    trial.faults_before += bytes / settings->os_page;
}

void forecast_drop_trial(void)
{
    trial = (struct trial){};
}
