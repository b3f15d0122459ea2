// Runs sequences (see sequence.go) on CRoaring, with a thread for each part of
// the ID range. It times itself, so the pipe costs CRoaring nothing.
//
// With no arguments it prints the library's version. With PARTS and TAGS it
// reads each part's tags as "LENGTH:BYTES" in the portable format, and then
// answers requests until its input ends:
//
//   request: UNION SLOTS STEPS, then for each step OP DESTINATION N OPERAND...
//   reply:   ANSWER NANOSECONDS

#include <roaring/roaring.h>

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

typedef roaring_bitmap_t bitmap;

enum { AND, OR, XOR, DIFF, ANDOR };
enum { IN_PLACE, MANY, HEAP, LAZY_ARRAYS };  // the ways to unite many bitmaps
enum { COUNTED = -1, MAX_STEPS = 4096, MAX_SLOTS = 4096, SCRATCH = MAX_SLOTS - 1 };

static const struct {
    bitmap *(*fresh)(const bitmap *, const bitmap *);
    void (*in_place)(bitmap *, const bitmap *);
    uint64_t (*count)(const bitmap *, const bitmap *);
} operators[] = {
    [AND] = {roaring_bitmap_and, roaring_bitmap_and_inplace, roaring_bitmap_and_cardinality},
    [OR] = {roaring_bitmap_or, roaring_bitmap_or_inplace, roaring_bitmap_or_cardinality},
    [XOR] = {roaring_bitmap_xor, roaring_bitmap_xor_inplace, roaring_bitmap_xor_cardinality},
    [DIFF] = {roaring_bitmap_andnot, roaring_bitmap_andnot_inplace, roaring_bitmap_andnot_cardinality},
};

typedef struct {
    int op, destination, n, *operands;
} step;

typedef struct {
    bitmap *slots[MAX_SLOTS];
    uint64_t answer;
} part;

static int tags, union_way, n_steps;
static step steps[MAX_STEPS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t requested = PTHREAD_COND_INITIALIZER;
static long requests;  // guarded by lock
static atomic_int working;

static void require(bool ok, const char *what) {
    if (ok) return;
    fprintf(stderr, "croaring driver: %s\n", what);
    exit(1);
}

// Applies op to the operands from left to right, overwriting into (the first) if given.
static bitmap *combine(int op, int n, const bitmap **in, bitmap *into) {
    if (op == ANDOR) {
        bitmap *any = combine(OR, n - 1, in + 1, NULL);
        roaring_bitmap_and_inplace(any, in[0]);
        return any;
    }
    if (n == 1) return roaring_bitmap_copy(in[0]);
    if (op == OR && n > 2 && union_way == MANY) return roaring_bitmap_or_many(n, in);
    if (op == OR && n > 2 && union_way == HEAP) return roaring_bitmap_or_many_heap(n, in);
    if (op == OR && n > 2 && union_way == LAZY_ARRAYS) {
        bitmap *any = roaring_bitmap_lazy_or(in[0], in[1], false);
        for (int i = 2; i < n; i++) roaring_bitmap_lazy_or_inplace(any, in[i], false);
        roaring_bitmap_repair_after_lazy(any);
        return any;
    }
    int next = 1;
    if (!into) into = operators[op].fresh(in[0], in[next++]);
    for (; next < n; next++) operators[op].in_place(into, in[next]);
    return into;
}

static void answer(part *p) {
    p->answer = 0;
    for (const step *s = steps; s < steps + n_steps; s++) {
        int first = s->operands[0], target = s->destination;
        uint64_t count;
        if (target == COUNTED && s->n == 2 && s->op != ANDOR) {
            count = operators[s->op].count(p->slots[first], p->slots[s->operands[1]]);
        } else {
            if (target == COUNTED) target = first >= tags ? first : SCRATCH;
            const bitmap *in[s->n];
            for (int i = 0; i < s->n; i++) in[i] = p->slots[s->operands[i]];
            bitmap *old = p->slots[target];
            p->slots[target] = combine(s->op, s->n, in, target == first ? old : NULL);
            if (old && old != p->slots[target]) roaring_bitmap_free(old);
            if (s->destination != COUNTED) continue;
            count = roaring_bitmap_get_cardinality(p->slots[target]);
        }
        p->answer = p->answer * 1000003 + count;  // as fold does
    }
}

static void *work(void *p) {
    for (long done = 0;; done++) {
        pthread_mutex_lock(&lock);
        while (requests == done) pthread_cond_wait(&requested, &lock);
        pthread_mutex_unlock(&lock);
        answer(p);
        working--;
    }
    return NULL;
}

static bitmap *read_tag(void) {
    size_t length;
    require(scanf("%zu:", &length) == 1, "a tag has no length");
    char *bytes = malloc(length);
    require(bytes && fread(bytes, 1, length, stdin) == length, "a tag is cut short");
    bitmap *tag = roaring_bitmap_portable_deserialize_safe(bytes, length);
    require(tag, "a tag is not a roaring bitmap");
    free(bytes);
    roaring_bitmap_run_optimize(tag);
    roaring_bitmap_shrink_to_fit(tag);
    return tag;
}

static bool read_request(void) {
    int slots;
    if (scanf("%d %d %d", &union_way, &slots, &n_steps) != 3) return false;
    require(slots < MAX_SLOTS && n_steps <= MAX_STEPS, "a sequence is too long");
    for (step *s = steps; s < steps + n_steps; s++) {
        require(scanf("%d %d %d", &s->op, &s->destination, &s->n) == 3, "a step is cut short");
        s->operands = realloc(s->operands, s->n * sizeof(int));
        for (int i = 0; i < s->n; i++) require(scanf("%d", &s->operands[i]) == 1, "a step is cut short");
    }
    return true;
}

static int64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        printf("%d.%d.%d", ROARING_VERSION_MAJOR, ROARING_VERSION_MINOR, ROARING_VERSION_REVISION);
        return 0;
    }
#ifdef __GLIBC__
    // Keep freed memory, or every run would pay for page faults.
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    mallopt(M_TOP_PAD, 64 << 20);
#endif
    int n_parts = atoi(argv[1]);
    tags = atoi(argv[2]);
    require(tags < MAX_SLOTS, "there are too many tags");
    part *parts = calloc(n_parts, sizeof(part));
    for (int i = 0; i < n_parts; i++) {
        for (int slot = 0; slot < tags; slot++) parts[i].slots[slot] = read_tag();
        pthread_t thread;
        require(i == 0 || pthread_create(&thread, NULL, work, &parts[i]) == 0, "a thread did not start");
    }

    while (read_request()) {
        int64_t start = nanoseconds();
        if (n_parts > 1) {
            working = n_parts - 1;
            pthread_mutex_lock(&lock);
            requests++;
            pthread_mutex_unlock(&lock);
            pthread_cond_broadcast(&requested);
        }
        answer(&parts[0]);
        while (working > 0) sched_yield();
        int64_t elapsed = nanoseconds() - start;

        // Temporaries are freed off the clock, as the Go libraries' are.
        uint64_t sum = 0;
        for (part *p = parts; p < parts + n_parts; p++) {
            sum += p->answer;
            for (int slot = tags; slot < MAX_SLOTS; slot++) {
                if (p->slots[slot]) roaring_bitmap_free(p->slots[slot]);
                p->slots[slot] = NULL;
            }
        }
        printf("%" PRIu64 " %" PRId64 "\n", sum, elapsed);
        fflush(stdout);
    }
    return 0;
}
