//! Lanes worked out by hand from the vISA manual.

use super::assert_outcomes;

#[test]
fn integer_arithmetic() {
    assert_outcomes(
        "",
        "
        <3 x i8> genx.absi([i8 -5 7 -128]) => <5, 7, -128>
        <2 x i32> genx.smax([i8 -5 -1], [i8 -7 3]) => <-5, 3>
        <2 x i32> genx.umax([i8 -5 -1], [i8 -7 3]) => <251, 255>
        <3 x i8> genx.sstrunc.sat([i32 -300 300 -4]) => <-128, 127, -4>
        <3 x i8> genx.ustrunc.sat([i32 -300 300 200]) => <0, -1, -56>
        <2 x i8> genx.sutrunc.sat([i32 -1 5]) => <127, 5>
        <2 x i64> genx.uutrunc.sat([i16 -1 5]) => <65535, 5>
        <2 x i64> genx.ustrunc.sat([i16 -1 5]) => <0, 5>
        <2 x i16> genx.ssadd.sat([i8 127 -128], [i8 127 -128]) => <254, -256>
        <3 x i8> genx.usadd.sat([i8 127 -128 5], [i8 127 1 -3]) => <-2, 0, 2>
        i64 genx.suadd.sat(i64 -1, i64 -1) => 9223372036854775807
        <3 x i8> vc.internal.add.uus.sat([i8 250 3 200], [i8 10 -5 -128]) => <-1, 0, 72>
        i16 genx.add3(i16 32767, i16 1, i16 1) => -32767
        i16 genx.ssadd3.sat(i16 32767, i16 1, i16 -2) => 32766
        <2 x i32> genx.uuavg([i32 -1 1], [i32 -1 2]) => <-1, 2>
        <2 x i8> genx.usavg.sat([i8 -4 1], [i8 -1 2]) => <0, 2>
        i32 genx.ssmul(i16 -2, i16 -3) => 6
        i32 genx.sumul(i16 -2, i16 -3) => -131066
        i32 genx.usmul(i16 -2, i16 -3) => -196602
        i64 genx.uumul(i32 -1, i32 -1) => -8589934591
        i32 genx.sumad(i8 -2, i8 -1, i32 1000) => 490
        i32 genx.sumul.sat(i32 -1, i32 -1) => 2147483647
        i32 genx.usmul.sat(i32 -1, i32 -1) => 1
        <2 x i32> genx.ssshl([i8 -1 1], [i8 4 33]) => <-16, 2>
        i64 genx.uushl(i32 -1, i32 33) => -8589934592
        <2 x i8> genx.uushl.sat([i8 3 3], [i8 6 7]) => <-64, -1>
        <2 x i32> genx.smulh([i32 -1 65536], [i32 1 196608]) => <-1, 3>
        i32 genx.umulh(i32 -1, i32 2) => 1
        { i32, i32 } genx.uimad(i32 -1, i32 2, i32 5) => <2, 3>
        { i32, i32 } genx.simad(i32 -1, i32 2, i32 1) => <-1, -1>
        <6 x i32> genx.umadw([i32 -1 2], [i32 2 3], [i32 5 1]) => <3, 7, undef, 2, 0, undef>
        { i32, i32 } genx.addc(i32 -1, i32 3) => <1, 2>
        { i32, i32 } genx.addc(i32 -1, i32 0) => <0, -1>
        { i32, i32 } genx.subb(i32 2, i32 3) => <1, -1>
        i32 genx.ssdp4a(i32 100, i32 u0xff020304, i32 u0x05060708) => 160
        i32 genx.uudp4a(i32 100, i32 u0xff020304, i32 u0x05060708) => 1440
        i32 genx.uudp4a.sat(i32 -2, i32 3, i32 1) => -1
        ",
    );
}

#[test]
fn bit_operations() {
    assert_outcomes(
        "",
        "
        i32 genx.bfrev(i32 6) => 1610612736
        i32 genx.cbit(i8 -1) => 8
        <2 x i32> genx.lzd([i32 0 256]) => <32, 23>
        <2 x i32> genx.fbl([i32 0 256]) => <-1, 8>
        <3 x i32> genx.ufbh([i32 0 256 -1]) => <-1, 23, 0>
        <4 x i32> genx.sfbh([i32 0 256 -1 -256]) => <-1, 23, -1, 24>
        i16 genx.rol(i16 -32767, i16 17) => 3
        i16 genx.ror(i16 3, i16 1) => -32767
        <3 x i32> genx.ubfe([i32 4 32 8], [i32 4 0 28], [i32 496 7 -1]) => <15, 0, 15>
        <4 x i32> genx.sbfe([i32 4 5 0 8], [i32 4 4 0 28], [i32 240 240 7 -1]) => <-1, 15, 0, -1>
        <2 x i32> genx.bfi([i32 4 8], [i32 4 28], [i32 18 1], [i32 4095 -1]) => <3887, 536870911>
        i32 genx.bfn(i32 170, i32 204, i32 240, i8 -40) => 216
        i16 genx.bfn(i16 12, i16 10, i16 undef, i8 119) => -9
        ",
    );
}

#[test]
fn floats_and_conversions() {
    assert_outcomes(
        "",
        "
        <4 x float> genx.sat([float -2.0 0.25 3.0 0x7FF8000000000000]) => <0.0, 0.25, 1.0, 0.0>
        <2 x float> genx.fmin([float 1.0 0x7FF8000000000000], [float 2.0 3.0]) => <1.0, 3.0>
        float genx.fmax(half 1.5, half 0.5) => 1.5
        <2 x float> genx.rndd([float -1.5 2.5]) => <-2.0, 2.0>
        <2 x float> genx.rndu([float -1.5 2.5]) => <-1.0, 3.0>
        <2 x float> genx.rndz([float -1.5 2.5]) => <-1.0, 2.0>
        <2 x float> genx.rnde([float 1.5 2.5]) => <2.0, 2.0>
        <2 x float> genx.frc([float -1.25 2.5]) => <0.75, 0.5>
        <3 x i8> genx.fptosi.sat([float -200.0 3.75 0x7FF8000000000000]) => <-128, 3, 0>
        <2 x i8> genx.fptoui.sat([float -2.0 300.0]) => <0, -1>
        <3 x i16> vc.internal.cast.to.bf16([float 1.0 1.00390625 1.01171875]) => <16256, 16256, 16258>
        float vc.internal.cast.from.bf16(i16 -16320) => -3.0
        float genx.bf.cvt(half 0xH3FC0) => 1.5
        <3 x i8> genx.qf.cvt([half 1.0 1.125 1.375]) => <60, 60, 62>
        half genx.qf.cvt(i8 61) => 1.25
        ",
    );
}

#[test]
fn thread_ids_come_from_the_input() {
    assert_outcomes(
        r#", "thread": {"group_id_y": 7, "local_id": [1, 2, 3], "local_size": 8}"#,
        "
        i32 genx.group.id.x() => 0
        i32 genx.group.id.y() => 7
        i32 genx.read.predef.reg.i32.i32(i32 4, i32 undef) => 7
        <3 x i32> genx.local.id() => <1, 2, 3>
        <3 x i16> genx.local.id16() => <1, 2, 3>
        <3 x i32> genx.local.size() => <8, 8, 8>
        ",
    );
}

#[test]
fn llvm_moves_lanes() {
    assert_outcomes(
        "",
        "
        <3 x i8> vector.reverse([i8 1 2 3]) => <3, 2, 1>
        <2 x i8> vector.extract([i8 1 2 3 4], i64 2) => <3, 4>
        <4 x i8> vector.insert([i8 1 2 3 4], [i8 8 9], i64 2) => <1, 2, 8, 9>
        <4 x i8> vector.interleave2([i8 1 2], [i8 8 9]) => <1, 8, 2, 9>
        { <2 x i8>, <2 x i8> } vector.deinterleave2([i8 1 2 3 4]) => <1, 3, 2, 4>
        <4 x i1> get.active.lane.mask(i8 253, i8 255) => <1, 1, 0, 0>
        void masked.compressstore([i8 1 2 3 4], ptr %p, [i1 0 1 0 1]) => buf0+0 0204
        <3 x i8> masked.expandload(ptr %p, [i1 1 0 1], [i8 7 8 9]) => <0, 8, 0>
        ",
    );
}
