// The parts of the fast paths for NVIDIA's driver that any driver can try: when to specialise, the specialised source,
// and copies by several threads.
#include "../src/compiler.h"
#include "../src/context.h"
#include "../src/special_plan.h"
#include "specials.cl.h"
#include "testing.h"

using namespace clport::runtime;

namespace
{

const std::vector<Scalar> SCALARS = {{1, 4, 0}, {2, 8, 0}};

std::optional<size_t> note(SpecialPlan &plan, unsigned block, int first, long second, double threads)
{
    void *const arguments[] = {nullptr, &first, &second};
    return plan.note({block, 1, 1}, arguments, threads);
}

void plans_follow_what_is_steady()
{
    SpecialPlan plan(SCALARS, false);
    for (int i = 0; i < 100; i++)
        EXPECT(!note(plan, 32, 7, 0, 32));
    for (unsigned i = 1; i < SpecialPlan::HOT_LAUNCHES; i++)
        EXPECT(!note(plan, 256, 7, i, 1e9));
    EXPECT(note(plan, 256, 7, 99, 1e9) == 0u);
    EXPECT(plan.builds()[0].scalars.size() == 1 && plan.builds()[0].scalars[0].bits == 7);
    EXPECT(note(plan, 256, 7, 5, 1) == 0u);
    EXPECT(!note(plan, 128, 7, 5, 1));

    // A scalar that has changed is left out of the next build, which then fits any value.
    for (unsigned i = 1; i < SpecialPlan::HOT_LAUNCHES; i++)
        EXPECT(!note(plan, 256, 8, 0, 1e9));
    EXPECT(note(plan, 256, 8, 0, 1e9) == 1u && plan.builds()[1].scalars.empty());
    EXPECT(note(plan, 256, 9, 1, 1) == 1u);
}

void plans_are_bounded()
{
    SpecialPlan plan(SCALARS, true);
    EXPECT(note(plan, 1, 0, 0x7f0000001000, 1) == 0u && plan.builds()[0].scalars.size() == 1);
    EXPECT(note(plan, 2, 0, -5, 1) == 1u && plan.builds()[1].scalars.size() == 2);
    for (unsigned threads = 3; threads < 1000; threads++)
        EXPECT(note(plan, threads, 0, 0, 1).has_value() == (threads <= SpecialPlan::MOST_BUILDS));
    EXPECT(plan.builds().size() == SpecialPlan::MOST_BUILDS);
}

// Runs a kernel of `source` with one thread, and with 1 for each scalar, whose sizes are given.
std::vector<long> run(const std::string &source, const char *name, std::vector<size_t> sizes)
{
    long *out = testing::zeros<long>(5);
    EXPECT_OK(with_context([&](Context &context) {
        const Built built = compile_source(context.service.context, context.device, source, "-w");
        testing::expect(built.program, "no " + built.log, __FILE__, __LINE__);
        const ClKernel kernel = create_kernel(built.program, name);
        const cl_mem buffer = context.memory.buffer_of(*context.memory.allocation_at(address_of(out)));
        const size_t one = 1;
        clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
        for (size_t i = 0; i < sizes.size(); i++)
            clSetKernelArg(kernel, i + 1, sizes[i], &one);
        const cl_command_queue queue = context.streams.submit(context.streams.legacy());
        EXPECT(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &one, &one, 0, nullptr, nullptr) == CL_SUCCESS);
        clFinish(queue);
    }));
    return testing::download(out, 5);
}

void sources_hold_their_constants()
{
    const std::vector<long> general = run(clport_source, "report", {4, 2, 8});
    EXPECT(general == (std::vector<long>{1, 1, 1, 101, general[4]}));
    const std::string special =
        special_source(clport_source, "report", 4, Constants{{16, 8, 1}, {{1, 4, 0xfffffffd}, {3, 8, 77}}});
    EXPECT(run(special, "report", {4, 2, 8}) == (std::vector<long>{-3, 1, 77, 1608, general[4]}));
    EXPECT(run(special, "other", {})[0] == 0);
    EXPECT(run(special_source(clport_source, "report", 4, {}), "report", {4, 2, 8}) == general);
    EXPECT(run(special_source(clport_source, "uncertain", 2, Constants{{1, 1, 1}, {{1, 4, 9}}}), "uncertain", {4})[0] ==
           1);
}

void relays_copy_every_byte()
{
    std::vector<char> there(9 * MB + 5), back(there.size());
    for (size_t i = 0; i < there.size(); i++)
        there[i] = i % 127 + 1;
    char *device = testing::zeros<char>(there.size() + 8);
    EXPECT_OK(with_context([&](Context &context) {
        const Place place = context.memory.allocation_at(address_of(device))->place(3);
        const cl_command_queue queue = context.streams.submit(context.streams.legacy());
        EXPECT(context.relay.copy(queue, place, there.data(), there.size(), true) == CL_SUCCESS);
        EXPECT(context.relay.copy(queue, place, back.data(), back.size(), false) == CL_SUCCESS);
        EXPECT(context.relay.copy(queue, {place.buffer, 4 * GB}, back.data(), back.size(), false) != CL_SUCCESS);
    }));
    EXPECT(back == there);
    there.insert(there.begin(), 3, 0);
    there.resize(there.size() + 5);
    EXPECT(testing::download(device, there.size()) == there);
}

} // namespace

int main()
{
    static_cast<void>(clport_source_name);
    plans_follow_what_is_steady();
    plans_are_bounded();
    sources_hold_their_constants();
    relays_copy_every_byte();
    return testing::result();
}
