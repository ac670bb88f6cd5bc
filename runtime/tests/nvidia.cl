// The mock of NVIDIA's driver takes this text for what its compiler wrote.
// clang-format off
.entry advance(
	.param .u64 .ptr .global .align 4 advance_param_0,
	.param .u32 advance_param_1,
	.param .u8 advance_param_2,
	.param .u64 .ptr .global .align 4 advance_param_3,
	.param .u64 .ptr .shared .align 4 advance_param_4,
	.param .u64 .ptr .global .align 4 advance_param_5
)
{
	ld.param.u64 %rd1, [advance_param_3];
	ld.global.u32 %r1, [%rd1];
	ret;
}
.entry single(
	.param .u32 single_param_0
)
{
	ret;
}
.entry reads(
	.param .u32 reads_param_0,
	.param .u64 .ptr .global .align 4 reads_param_1
)
{
	ld.param.u64 %rd1, [reads_param_1];
	add.s64 %rd2, %rd1, %rd3;
	ld.global.u32 %r1, [%rd2+4];
	ret;
}
.entry writes(
	.param .u64 .ptr .global .align 4 writes_param_0
)
{
	ld.param.u64 %rd1, [writes_param_0];
	st.global.u32 [%rd1], 1;
	ret;
}
