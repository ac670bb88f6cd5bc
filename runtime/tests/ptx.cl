// The test embeds this text and never builds it. It has the forms that NVIDIA's compiler writes.
// clang-format off
.entry k(
	.param .u64 .ptr .const .align 4 k_param_0,
	.param .u64 k_param_1,
	.param .u32 k_param_2,
	.param .f32 k_param_3
)
{
	.reg .b64 %rd<20>;
	ld.param.u64 %rd1, [k_param_0];
	ld.param.u64 %rd2, [k_param_1];
	ld.param.u64 %rd3, [k_param_0];
	ld.param.u32 %r1, [k_param_2];
	add.s64 %rd4, %rd1, 40;
	ld.const.f32 %f1, [%rd1+20];
	ld.const.v2.u32 {%r2, %r3}, [%rd4+-16];
	// begin inline asm; ld.const.f32 %f9, [%rd1];
	{ .reg .b32 t; ld.global.nc.u8 t, [%rd1 + 64];
}
	ld.global.f32 %f2, [%rd2];
$L__BB0_1:
	ld.const.f32 %f3, [%rd3];
	add.s64 %rd3, %rd3, 4;
	mov.u32 %r4, %tid.x;
	setp.lt.u32 %p1, %r4, %r1;
	@%p1 bra $L__BB0_2;

	add.s64 %rd5, %rd2, %rd3;
	add.s64 %rd6, %rd5, %rd3;
	add.s64 %rd7, %rd2, 8;
	add.s64 %rd8, %rd2, 16;
	ld.shared.f32 %f4, [%rd6];
	ld.shared.f32 %f5, [%rd7+4];
	st.shared.f32 [%rd8], %f4;
$L__BB0_2:
	st.shared.f32 [%rd7], %f1;
	.loc 1 10 0
	mul.f32 %f6, %f1, %f2;
	.loc 1 11 0
	sub.f32 %f7, %f3, %f6;
	ex2.approx.f32 %f8, %f7;
	ret;
}
// clang-format on
