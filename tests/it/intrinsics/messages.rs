//! Messages, on memory in which each byte holds its own offset.

use super::assert_outcomes;

/// `buf0`, surface 1 and shared local memory count up from 0; the second row of the image from 0x80.
fn counting() -> String {
    let bytes = hex::encode((0..64).collect::<Vec<u8>>());
    format!(
        r#", "buffers": [{{"start": 0, "end": 64, "bytes": {{"0": "{bytes}"}}}}],
        "surfaces": {{"1": {{"0": "{bytes}", "65536": "8081828384858687"}}, "254": {{"0": "{bytes}"}}}}"#
    )
}

#[test]
fn blocks() {
    assert_outcomes(
        &counting(),
        "
        <4 x i8> genx.oword.ld(i32 0, i32 1, i32 2) => <32, 33, 34, 35>
        <4 x i8> genx.oword.ld(i32 0, i32 2, i32 2) => <0, 0, 0, 0>
        <4 x i8> genx.oword.ld.unaligned(i32 0, i32 1, i32 4) => <4, 5, 6, 7>
        <4 x i8> genx.oword.ld.unaligned(i32 0, i32 1, i32 2) => the offset is not a multiple of 4
        <8 x i8> genx.oword.ld.unaligned(i32 0, i32 1, i32 -4) => <0, 0, 0, 0, 0, 1, 2, 3>
        void genx.oword.st(i32 3, i32 2, [i32 1 2]) => surface3+32 0100000002000000
        <2 x i16> genx.svm.block.ld(i64 %address) => <256, 770>
        <32 x i32> genx.svm.block.ld(i64 %address) => the access is out of bounds
        void genx.svm.block.st(i64 %address, [i16 1 2]) => buf0+0 01000200
        ",
    );
}

#[test]
fn gathers_and_scatters() {
    assert_outcomes(
        &counting(),
        "
        <2 x i32> genx.gather.scaled([i1 1 0], i32 1, i16 0, i32 1, i32 4, [i32 1 undef], [i32 7 8]) => <0x????0605, 8>
        <2 x i32> genx.gather.scaled2(i32 2, i16 0, i32 254, i32 -4, [i32 4 5]) => <50462976, 67305985>
        <2 x i32> genx.gather.masked.scaled2(i32 0, i16 0, i32 1, i32 0, [i32 9 3], [i1 0 1]) => <undef, 0x??????03>
        void genx.scatter.scaled([i1 1 0 1], i32 0, i16 0, i32 1, i32 8, [i32 0 1 3], [i32 257 2 3]) => surface1+8 01; surface1+11 03
        <4 x i32> genx.gather4.scaled([i1 0 1], i32 9, i16 0, i32 1, i32 0, [i32 32 0], [i32 1 2 3 4]) => <1, 50462976, 3, 252579084>
        void genx.scatter4.scaled([i1 1 1], i32 3, i16 0, i32 1, i32 0, [i32 8 0], [i32 1 2 3 4]) => surface1+0 02000000040000000100000003000000
        <4 x i32> genx.svm.gather([i1 1 1], i32 1, <2 x i64> %pair, <4 x i32> undef) => <50462976, 319951120, 117835012, 387323156>
        <8 x i8> genx.svm.gather([i1 0 1], i32 1, <2 x i64> %pair, [i8 9 9 9 9 9 9 9 9]) => <9, 9, 9, 9, 16, 17, undef, undef>
        <2 x i32> genx.svm.gather([i1 1 1], i32 0, <2 x i64> %pair, <2 x i32> undef), !SVMBlockType !0 => <0x????0100, 0x????1110>
        void genx.svm.scatter([i1 1 1], i32 0, <2 x i64> %pair, [i8 1 2 3 4 5 6 7 8]) => buf0+0 01; buf0+16 05
        void genx.svm.scatter4.scaled(i1 1, i32 4, i16 0, i64 %address, [i64 0 4], [i32 1 2]) => buf0+8 0100000002000000
        ",
    );
}

#[test]
fn lsc() {
    assert_outcomes(
        &counting(),
        "
        <2 x i32> vc.internal.lsc.load.ugm([i1 1 0], i8 3, i8 5, i8 1, [i8 0 0], i64 %address, [i64 2 9999], i16 4, i32 1, [i32 7 8]) => <9, 8>
        <1 x i32> vc.internal.lsc.load.ugm(i1 1, i8 5, i8 6, i8 1, [i8 0 0], i64 %address, i32 -1, i16 2, i32 4, <1 x i32> undef) => <770>
        <2 x i32> vc.internal.lsc.load.bti(i1 1, i8 2, i8 3, i8 2, [i8 0 0], i32 1, i32 0, i16 1, i32 0, <2 x i32> undef) => <50462976, 117835012>
        <2 x i32> vc.internal.lsc.load.quad.slm([i1 1], i8 2, i8 3, i8 9, [i8 0 0], i32 0, [i32 0], i16 1, i32 0, <2 x i32> undef) => <50462976, 252579084>
        void vc.internal.lsc.store.slm([i1 1 1], i8 2, i8 3, i8 2, [i8 0 0], i32 0, [i32 0 1], i16 8, i32 0, [i32 1 2 3 4]) => surface254+0 01000000030000000200000004000000
        <2 x i32> genx.lsc.load.merge.stateless([i1 0 1], i8 0, i8 0, i8 0, i16 1, i32 3, i8 5, i8 1, i8 1, i8 0, <2 x i64> %pair, i32 0, [i32 7 8]) => <7, 19>
        void genx.lsc.store.bti([i1 1], i8 4, i8 0, i8 0, i16 1, i32 0, i8 3, i8 2, i8 2, i8 0, [i32 4], [i32 1 2], i32 6) => surface6+4 0100000002000000
        ",
    );
}

#[test]
fn rectangles() {
    let matrix = "i64 %address, i32 15, i32 3, i32 15";
    assert_outcomes(
        &counting(),
        &format!(
            "
        <8 x i8> genx.media.ld(i32 0, i32 1, i32 0, i32 3, i32 2, i32 0) => <2, 3, 4, undef, -126, -125, -124, undef>
        void genx.media.st(i32 0, i32 2, i32 0, i32 4, i32 8, i32 1, [i32 1 2]) => surface2+65544 01000000; surface2+131080 02000000
        <4 x i16> vc.internal.lsc.load.2d.tgm.bti([i8 0 0], i32 1, i32 2, i32 2, i32 0, i32 0) => <256, 770, -32384, -31870>
        <8 x i8> vc.internal.lsc.load.block.2d.ugm(i1 1, i8 1, [i8 0 0], i8 2, i16 2, i16 2, {matrix}, i32 12, i32 1, i32 1, i32 0, <8 x i8> undef) => <29, 30, 45, 46, 31, 0, 47, 0>
        <4 x i8> vc.internal.lsc.load.block.2d.ugm.transposed(i1 1, i8 1, [i8 0 0], i8 1, i16 2, i16 2, {matrix}, i32 1, i32 -1, i32 0, i32 0, <4 x i8> undef) => <0, 1, 0, 2>
        <8 x i8> vc.internal.lsc.load.block.2d.ugm.vnni(i1 1, i8 1, [i8 0 0], i8 1, i16 2, i16 4, {matrix}, i32 0, i32 0, i32 0, i32 0, <8 x i8> undef) => <0, 16, 32, 48, 1, 17, 33, 49>
        void genx.lsc.store2d.stateless([i1 1], i8 0, i8 0, i8 2, i8 1, i8 1, i16 2, i16 2, i8 0, {matrix}, i32 7, i32 2, [i16 1 2 3 4]) => buf0+46 0100; buf0+62 0300
        "
        ),
    );
}

#[test]
fn atomics() {
    assert_outcomes(
        &counting(),
        "
        <3 x i32> genx.dword.atomic.inc([i1 1 0 1], i32 2, [i32 4 8 4], [i32 7 8 9]) => <0, 8, 1>; surface2+4 02000000
        <2 x i32> genx.dword.atomic2.imin([i1 1 1], i32 2, [i32 0 4], [i32 -1 1]) => <0, 0>; surface2+0 ffffffff00000000
        <2 x i32> genx.dword.atomic2.min([i1 1 1], i32 2, [i32 0 4], [i32 -1 1]) => <0, 0>; surface2+0 0000000000000000
        <2 x i32> genx.dword.atomic2.cmpxchg([i1 1 1], i32 2, [i32 0 4], [i32 5 6], [i32 0 1]) => <0, 0>; surface2+0 0500000000000000
        <1 x float> genx.dword.atomic2.fadd([i1 1], i32 2, [i32 0], [float 1.0]) => <0.0>; surface2+0 0000803f
        <2 x i32> genx.svm.atomic.xchg([i1 1 0], <2 x i64> %pair, [i32 1 2], [i32 7 8]) => <50462976, 8>; buf0+0 01000000
        <1 x i32> vc.internal.lsc.atomic.slm([i1 1], i8 18, i8 2, i8 6, [i8 0 0], i32 0, [i32 2], i16 1, i32 0, [i32 770], [i32 9], <1 x i32> undef) => <770>; surface254+2 0900
        <1 x i32> genx.lsc.xatomic.bti([i1 1], i8 13, i8 0, i8 0, i16 1, i32 0, i8 3, i8 1, i8 1, i8 0, [i32 0], [i32 1], <1 x i32> undef, i32 2, <1 x i32> undef) => <0>; surface2+0 ffffffff
        ",
    );
}
