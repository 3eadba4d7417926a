//! The indexing maps that a named op implies.
//!
//! A layout names the loops by letters, the outermost first, and then lists the loops that index each operand. A
//! capital runs over a window. Where the first operand has its small letter, the index is
//! `small * stride + capital * dilation`.

use super::views::Convolution;
use crate::ir::{AffineExpr, AffineMap, Attr, Dict};

/// The loops, and the operands with commas between them. `None` for an op that works at any rank.
fn layout(mnemonic: &str) -> Option<(&'static str, &'static str)> {
    let family = match mnemonic.strip_prefix("pooling_") {
        Some(rest) => rest.split_once('_')?.0,
        None => mnemonic.trim_start_matches("quantized_").trim_end_matches("_q"),
    };
    Some(match family {
        "dot" => ("k", "k,k,"),
        "matvec" => ("mk", "mk,k,m"),
        "vecmat" => ("nk", "k,kn,n"),
        "matmul" => ("mnk", "mk,kn,mn"),
        "mmt4d" => ("mnkxyz", "mkxz,nkyz,mnxy"),
        "batch_matvec" => ("bmk", "bmk,bk,bm"),
        "batch_vecmat" => ("bnk", "bk,bkn,bn"),
        "batch_matmul" => ("bmnk", "bmk,bkn,bmn"),
        "batch_reduce_matmul" => ("bmnk", "bmk,bkn,mn"),
        "batch_mmt4d" => ("bmnkxyz", "bmkxz,bnkyz,bmnxy"),
        "conv_1d" => ("wW", "w,W,w"),
        "conv_1d_ncw_fcw" => ("nfwcW", "ncw,fcW,nfw"),
        "conv_1d_nwc_wcf" => ("nwfWc", "nwc,Wcf,nwf"),
        "conv_2d" => ("hwHW", "hw,HW,hw"),
        "conv_2d_nchw_fchw" => ("nfhwcHW", "nchw,fcHW,nfhw"),
        "conv_2d_ngchw_fgchw" => ("ngfhwcHW", "ngchw,fgcHW,ngfhw"),
        "conv_2d_ngchw_gfchw" => ("ngfhwcHW", "ngchw,gfcHW,ngfhw"),
        "conv_2d_nhwc_fhwc" => ("nhwfHWc", "nhwc,fHWc,nhwf"),
        "conv_2d_nhwc_hwcf" => ("nhwfHWc", "nhwc,HWcf,nhwf"),
        "conv_2d_nhwgc_gfhwc" => ("nhwgfHWc", "nhwgc,gfHWc,nhwgf"),
        "conv_3d" => ("dhwDHW", "dhw,DHW,dhw"),
        "conv_3d_ncdhw_fcdhw" => ("nfdhwcDHW", "ncdhw,fcDHW,nfdhw"),
        "conv_3d_ndhwc_dhwcf" => ("ndhwfDHWc", "ndhwc,DHWcf,ndhwf"),
        "depthwise_conv_1d_ncw_cw" => ("nwcW", "ncw,cW,ncw"),
        "depthwise_conv_1d_nwc_wc" => ("nwcW", "nwc,Wc,nwc"),
        "depthwise_conv_1d_nwc_wcm" => ("nwcmW", "nwc,Wcm,nwcm"),
        "depthwise_conv_2d_nchw_chw" => ("nhwcHW", "nchw,cHW,nchw"),
        "depthwise_conv_2d_nhwc_hwc" => ("nhwcHW", "nhwc,HWc,nhwc"),
        "depthwise_conv_2d_nhwc_hwcm" => ("nhwcmHW", "nhwc,HWcm,nhwcm"),
        "depthwise_conv_3d_ncdhw_cdhw" => ("ndhwDHWc", "ncdhw,cDHW,ncdhw"),
        "depthwise_conv_3d_ndhwc_dhwc" => ("ndhwDHWc", "ndhwc,DHWc,ndhwc"),
        "depthwise_conv_3d_ndhwc_dhwcm" => ("ndhwmDHWc", "ndhwc,DHWcm,ndhwcm"),
        // Poolings.
        "ncw" => ("ncwW", "ncw,W,ncw"),
        "nwc" => ("nwcW", "nwc,W,nwc"),
        "nchw" => ("nchwHW", "nchw,HW,nchw"),
        "nhwc" => ("nhwcHW", "nhwc,HW,nhwc"),
        "ndhwc" => ("ndhwcDHW", "ndhwc,DHW,ndhwc"),
        "fill_rng_2d" => ("mn", ",,,mn"),
        _ => return None,
    })
}

/// Such an op takes two zero points after its two inputs.
pub fn is_quantized(mnemonic: &str) -> bool {
    mnemonic.ends_with("_q") || mnemonic.starts_with("quantized_")
}

/// How many strides and dilations the op has.
pub fn window_rank(mnemonic: &str) -> usize {
    layout(mnemonic).map_or(0, |(loops, _)| loops.bytes().filter(u8::is_ascii_uppercase).count())
}

/// An array with a map for each operand. `None` for an op that works at any rank.
pub fn implied_maps(mnemonic: &str, attrs: Dict) -> Option<Attr> {
    let (loops, operands) = layout(mnemonic)?;
    let counter = |letter: char| loops.find(letter).map(AffineExpr::dim);
    let factor = |name, axis: usize| attrs.get(name)?.as_dense()?.ints().nth(axis)?.to_i64();
    let index = |operand: usize, letter: char| {
        let mut windows = loops.chars().filter(char::is_ascii_uppercase).enumerate();
        match windows.find(|(_, window)| window.to_ascii_lowercase() == letter) {
            Some((axis, window)) if operand == 0 => {
                let [stride, dilation] = [Convolution::ATTR.strides, Convolution::ATTR.dilations]
                    .map(|name| factor(name, axis).unwrap_or(1));
                Some(counter(letter)?.times(stride).plus(counter(window)?.times(dilation)))
            }
            _ => counter(letter),
        }
    };
    let map = |(operand, letters): (usize, &str)| {
        let results = letters.chars().filter_map(|letter| index(operand, letter)).collect();
        Attr::affine_map(AffineMap { dims: loops.len() as u32, symbols: 0, results })
    };
    let mut maps: Vec<Attr> = operands.split(',').enumerate().map(map).collect();
    if is_quantized(mnemonic) {
        maps.splice(2..2, [map((2, "")); 2]);
    }
    Some(Attr::array(&maps))
}

pub fn identity_maps(rank: usize, count: usize) -> Attr {
    Attr::array(&vec![Attr::affine_map(AffineMap::minor_identity(rank, rank)); count])
}
