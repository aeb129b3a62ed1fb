/* Calls intel-ipsec-mb, whose interface is macros over structs that change between versions.
 * ipsec_mb.rs compiles and loads this file, and names the numbers used here. */

#include <intel-ipsec-mb.h>

enum interface { JOBS, BURSTS, DIRECT };

/* A manager for one instruction set, or null if this CPU lacks it. */
IMB_MGR *lab_open(unsigned instruction_set) {
    static const struct {
        IMB_ARCH arch;
        void (*init)(IMB_MGR *);
    } sets[] = {
        {IMB_ARCH_SSE, init_mb_mgr_sse},
        {IMB_ARCH_AVX2, init_mb_mgr_avx2},
        {IMB_ARCH_AVX512, init_mb_mgr_avx512},
    };
    IMB_ARCH widest = IMB_ARCH_NONE;
    IMB_MGR *manager = alloc_mb_mgr(0);
    if (!manager)
        return NULL;
    init_mb_mgr_auto(manager, &widest);
    if (sets[instruction_set].arch > widest) {
        free_mb_mgr(manager);
        return NULL;
    }
    sets[instruction_set].init(manager);
    return manager;
}

void lab_close(IMB_MGR *manager) { free_mb_mgr(manager); }

struct message {
    const uint8_t *bytes;
    size_t length;
};

struct work {
    const struct message *messages;
    size_t count;
    uint8_t *digests;
    size_t digest_size;
};

static IMB_HASH_ALG algorithm(const struct work *work) {
    return work->digest_size == 20   ? IMB_AUTH_SHA_1
           : work->digest_size == 32 ? IMB_AUTH_SHA_256
                                     : IMB_AUTH_SHA_512;
}

static void describe(IMB_JOB *job, const struct work *work, size_t index) {
    job->chain_order = IMB_ORDER_HASH_CIPHER;
    job->cipher_mode = IMB_CIPHER_NULL;
    job->cipher_direction = IMB_DIR_ENCRYPT;
    job->hash_alg = algorithm(work);
    job->src = work->messages[index].bytes;
    job->hash_start_src_offset_in_bytes = 0;
    job->msg_len_to_hash_in_bytes = work->messages[index].length;
    job->auth_tag_output = work->digests + index * work->digest_size;
    job->auth_tag_output_len_in_bytes = work->digest_size;
}

static size_t by_jobs(IMB_MGR *manager, const struct work *work) {
    size_t done = 0;
    IMB_JOB *job;
    for (size_t index = 0; index < work->count; index++) {
        describe(IMB_GET_NEXT_JOB(manager), work, index);
        for (job = IMB_SUBMIT_JOB_NOCHECK(manager); job; job = IMB_GET_COMPLETED_JOB(manager))
            done += job->status == IMB_STATUS_COMPLETED;
    }
    while ((job = IMB_FLUSH_JOB(manager)))
        done += job->status == IMB_STATUS_COMPLETED;
    return done;
}

static uint32_t burst(size_t jobs) { return jobs < IMB_MAX_BURST_SIZE ? jobs : IMB_MAX_BURST_SIZE; }

static size_t by_bursts(IMB_MGR *manager, const struct work *work) {
    IMB_JOB *jobs[IMB_MAX_BURST_SIZE];
    size_t done = 0;
    uint32_t count;
    for (size_t next = 0; next < work->count; next += count) {
        count = IMB_GET_NEXT_BURST(manager, burst(work->count - next), jobs);
        if (count == 0) {
            uint32_t flushed = IMB_FLUSH_BURST(manager, burst(next - done), jobs);
            if (flushed == 0)
                return done;
            done += flushed;
            continue;
        }
        for (uint32_t index = 0; index < count; index++) {
            describe(jobs[index], work, next + index);
#if IMB_VERSION_NUM >= IMB_VERSION(1, 4, 0)
            imb_set_session(manager, jobs[index]);
#endif
        }
        done += IMB_SUBMIT_BURST_NOCHECK(manager, count, jobs);
    }
    /* Version 1.3 flushes stale jobs too, if asked for more than are waiting. */
    while (done < work->count && (count = IMB_FLUSH_BURST(manager, burst(work->count - done), jobs)))
        done += count;
    return done;
}

static size_t directly(IMB_MGR *manager, const struct work *work) {
    hash_fn_t hash = algorithm(work) == IMB_AUTH_SHA_1     ? manager->sha1
                     : algorithm(work) == IMB_AUTH_SHA_256 ? manager->sha256
                                                           : manager->sha512;
    for (size_t index = 0; index < work->count; index++)
        hash(work->messages[index].bytes, work->messages[index].length,
             work->digests + index * work->digest_size);
    return work->count;
}

/* Returns how many messages were hashed. */
size_t lab_digest_many(IMB_MGR *manager, unsigned interface, const struct work *work) {
    return interface == JOBS     ? by_jobs(manager, work)
           : interface == BURSTS ? by_bursts(manager, work)
                                 : directly(manager, work);
}
