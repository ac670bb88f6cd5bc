// How the runtime reads and edits the PTX of NVIDIA's driver. tests/nvidia does the same with that compiler's own.
#include "../src/ptx.h"
#include "ptx.cl.h"
#include "testing.h"

using namespace clport::runtime::ptx;

namespace
{

std::string with(const std::string &part, const std::string &other)
{
    std::string text = clport_source;
    return text.replace(text.find(part), part.size(), other);
}

void fixed_loads_are_carried()
{
    std::string text = clport_source;
    EXPECT(carried_by(text, "k").empty());
    carry_loads(text, "k", {0});
    EXPECT_CONTAINS(text, "k_param_3,\n.param .align 16 .b8 k_carries_0_16_0_64[32]\n)");
    EXPECT_CONTAINS(text, "ld.param.f32 %f1, [k_carries_0_16_0_64+4];");
    EXPECT_CONTAINS(text, "ld.param.v2.u32 {%r2,%r3}, [k_carries_0_16_0_64+8];");
    EXPECT_CONTAINS(text, "ld.param.u8 t, [k_carries_0_16_0_64+16];");
    // One pointer is not known, and one moves.
    EXPECT_CONTAINS(text, "ld.global.f32 %f2, [%rd2];");
    EXPECT_CONTAINS(text, "ld.const.f32 %f3, [%rd3];");
    const std::vector<Piece> pieces = carried_by(text, "k");
    EXPECT(pieces.size() == 2 && pieces[0].parameter == 0 && pieces[0].offset == 16 && pieces[1].offset == 64);
}

void alignment_is_shown_for_short_runs()
{
    const auto is_shown = [](int count, int stride, size_t parameter) {
        std::string loads = "add.s64 %rd9, %rd3, %rd2;\nmov.u64 %rd10, %rd9;\n";
        for (int i = 0; i < count; i++)
            loads += "ld.global.f32 %f2, [%rd10+" + std::to_string(i * stride) + "];\n";
        std::string text = with("ret;", loads + "ret;");
        show_alignment(text, "k", {parameter});
        return text.find("%rd2, [k_param_1];\n\tand.b64 %rd2, %rd2, -16;") != text.npos;
    };
    EXPECT(is_shown(4, 4, 1) && is_shown(32, 4, 1) && !is_shown(4, 4, 0));
    EXPECT(!is_shown(3, 4, 1) && !is_shown(33, 4, 1) && !is_shown(4, 8, 1));
}

void plain_parameters_are_packed()
{
    std::string text =
        with("ret;", "ld.param.u8 t, [k_param_1+3];\nmov.u64 %rd9, k_param_3;\nmov.u64 %rd9, kk_param_3;\nret;");
    carry_loads(text, "k", {0});
    const std::string before = text;
    for (const std::vector<size_t> &others :
         {std::vector<size_t>{0, 8, 4}, {0, 8, 8, 4}, {8, 8, 4, 4}, {0, 8, 4, 4, 32}})
        EXPECT(pack_parameters(text, {{"k", {others}}}).empty() && text == before);

    const Packing packing = pack_parameters(text, {{"k", {{0, 8, 4, 4}}}})["k"];
    EXPECT_CONTAINS(text, "k(\n\t.param .align 16 .b8 k_packed[48],\n\t.param .u64 .ptr .const .align 4 k_param_0\n)");
    for (const char *use : {"%rd1, [k_param_0]", "%r1, [k_packed+8]", "[k_packed+0+3]", "%rd9, k_packed+12;",
                            "%rd9, kk_param_3;", "%f1, [k_packed+16+4]"})
        EXPECT_CONTAINS(text, use);
    std::string slots;
    for (const auto &[index, offset, bytes] : packing.slots)
        slots += std::to_string(index) + ":" + std::to_string(offset) + "+" + std::to_string(bytes) + " ";
    EXPECT(packing.bytes == 48 && slots == "1:0+0 0:0+8 0:8+4 0:12+4 0:16+32 ");
}

void spills_go_by_value_if_only_loaded_from()
{
    const auto edited = [](const std::string &code, size_t bytes = 2000) {
        std::string text = ".entry k(\n.param .u32 k_param_0,\n.param .u64  k_param_1\n)\n{\n"
                           "ld.param.u64 %rd1, [k_param_1];\nadd.s64 %rd2, %rd9, %rd1;\n" +
                           code + "\nret;\n}\n";
        return pack_parameters(text, {{"k", {{4, 8}, {{1, bytes}}}}})["k"].holds_spills ? text : "";
    };
    const std::string text = edited("mov.u64 %rd3, %rd2;\nselp.b64 %rd4, %rd1, %rd3, %p1;\n"
                                    "ld.global.nc.v2.f32 {%f1, %f2}, [%rd4+8];\nld.global.f32 %f3, [%rd9];");
    for (const char *part : {"k_packed[2016]", "mov.b64 %rd1, k_packed+16;", "ld.param.v2.f32 {%f1, %f2}, [%rd4+8];",
                             "ld.global.f32 %f3, [%rd9];"})
        EXPECT_CONTAINS(text, part);
    EXPECT(!edited("", 4336).empty() && edited("", 4337).empty());
    for (const char *other :
         {"st.global.u32 [%rd2], 1;", "st.global.u64 [%rd9], %rd2;", "cvta.global.u64 %rd3, %rd2;",
          "setp.eq.s64 %p1, %rd2, %rd9;", "selp.b64 %rd3, %rd2, %rd9, %p1;", "mov.u64 %rd2, %rd9;",
          "add.s64 %rd3, %rd1, %rd2;", "ld.global.u64 %rd2, [%rd2];", "ld.volatile.global.u32 %r1, [%rd2];",
          "mov.b64 {%r1, %r2}, %rd2;", "{ .reg .b64 t; mov.u64 t, %rd2; }", "ld.param.u32 %r1, [k_param_1+4];",
          "mov.b64 %rd3, k_param_1;", "ld.global.v4.f64 {%fd1, %fd2, %fd3, %fd4}, [%rd2];"})
        testing::expect(edited(other).empty(), std::string("a refusal of ") + other, __FILE__, __LINE__);
}

void only_a_blocks_own_addresses_move()
{
    std::string text = clport_source;
    hoist_shared_addresses(text);
    const size_t branch = text.find("@%p1 bra");
    EXPECT(text.find("add.s64 %rd8") < branch && text.rfind("add.s64 %rd8") < branch);
    for (const char *sum : {"add.s64 %rd5", "add.s64 %rd6", "add.s64 %rd7"})
        EXPECT(text.find(sum) > branch && text.find(sum) != text.npos);
}

void constants_gain_where_they_decide()
{
    EXPECT(takes_integer(clport_source, "k", 2) && !takes_integer(clport_source, "k", 3));
    const auto gains = [](const std::string &text, std::vector<size_t> parameters) {
        return gains_from_constants(kernel_in(text, "k"), "k", parameters);
    };
    EXPECT(!gains(clport_source, {2}));
    EXPECT(gains(with("%p1, %r4", "%p1, 3"), {2}) && !gains(with("%p1, %r4", "%p1, 3"), {}));
    EXPECT(gains(with("ret", "rem.u32 %r9, %r4, %r1"), {2}) && !gains(with("ret", "rem.u32 %r9, %r1, %r4"), {2}));
    EXPECT(gains(with("%tid.x", "%ntid.x"), {2}));
}

void other_rounding_is_seen()
{
    const auto is_alike = [](const std::string &special) {
        return rounds_alike(clport_source, clport_source, special, "k");
    };
    EXPECT(is_alike(with("ld.param.u32 %r1, [k_param_2]", "mov.u32 %r1, 5")));
    EXPECT(is_alike(with("ret", ".loc 1 10 0\nmul.f32 %f16, %f1, %f8;\n.loc 1 11 0\nsub.f32 %f17, %f8, %f16;\nret")));
    EXPECT(!is_alike(with("sub.f32 %f7, %f3, %f6", "fma.rn.f32 %f7, %f1, %f2, %f3")));
    EXPECT(!is_alike(with("sub.f32", "$L__BB0_3:\nsub.f32")));
    EXPECT(!is_alike(with("ret", "st.global.f32 [%rd2], %f6")));
    EXPECT(!is_alike(with("%f6, %f1, %f2", "%f6, %f1, 0f3F000000")));
    EXPECT(!is_alike(with("ex2.approx.f32 %f8, %f7", "mov.f32 %f8, %f7")));
    EXPECT(!is_alike(with(".loc 1 11", ".loc 1 12")));
    EXPECT(!is_alike(with(".entry k(", ".entry other(")));
    EXPECT(!rounds_alike(with("sub.f32", "sub.rn.f32"), clport_source, clport_source, "k"));
}

} // namespace

int main()
{
    static_cast<void>(clport_source_name);
    fixed_loads_are_carried();
    alignment_is_shown_for_short_runs();
    plain_parameters_are_packed();
    spills_go_by_value_if_only_loaded_from();
    only_a_blocks_own_addresses_move();
    constants_gain_where_they_decide();
    other_rounding_is_seen();
    return testing::result();
}
