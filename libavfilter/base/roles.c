/*
 * The table of what other filters do.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 */

#include "libavutil/avstring.h"

#include "roles.h"

// clang-format off
static const struct {
    const char *names;
    uint64_t roles;
} table[] = {
    /* FFmpeg's own. */
    { "buffer",                   LFV_TAKES_FROM_APPLICATION },
    { "color,nullsrc,testsrc,testsrc2", LFV_GENERATES },
    { "buffersink,nullsink",      LFV_ABSORBS_CHANGES },
    { "trim",                     LFV_PASSES_CHANGES | LFV_ENDS_EARLY },
    { "format",                   LFV_FIXES_FORMAT },
    { "scale",                    LFV_CONVERTS | LFV_ABSORBS_CHANGES },
    { "zscale",                   LFV_CONVERTS | LFV_KEEPS_FLOATS },
    { "showinfo",                 LFV_PASSES_CHANGES | LFV_READS_BY_LINK },
    { "null,split,fps,framestep,setpts,settb,setsar,setparams,metadata,sidedata,sendcmd,"
      "realtime",                 LFV_PASSES_CHANGES },
    { "crop,crop_cuda",           LFV_CROPS },
    { "pad,pad_cuda",             LFV_PADS },
    { "transpose,transpose_cuda", LFV_TRANSPOSES },
    { "hflip",                    LFV_FLIPS_X },
    { "vflip",                    LFV_FLIPS_Y },
    { "sendcmd,asendcmd,zmq,azmq,realtime,cue,feedback", LFV_NEEDS_LOCKSTEP },
    { "concat,interleave,streamselect", LFV_JOINS_IN_TIME },
    { "unsharp",                  LFV_UNSHARP },
    { "blend,tblend",             LFV_BLENDS },
    { "addroi,alphaextract,alphamerge,amplify,ass,atadenoise,avgblur,backgroundkey,bilateral,"
      "bilateral_cuda,bitplanenoise,blend,bm3d,boxblur,bwdif,bwdif_cuda,cas,ccrepack,chromahold,"
      "chromakey,chromakey_cuda,chromanr,chromashift,codecview,colorbalance,colorchannelmixer,"
      "colorcontrast,colorcorrect,colorhold,colorize,colorkey,colorlevels,colormap,colormatrix,"
      "colorspace,colorspace_cuda,colortemperature,convolution,copy,corr,cover_rect,curves,dblur,"
      "dctdnoiz,deband,deblock,decimate,dedot,deflate,deflicker,dejudder,delogo,derain,despill,"
      "dilation,dnn_classify,dnn_detect,drawbox,drawgrid,drawtext,edgedetect,elbg,epx,eq,erosion,"
      "estdif,exposure,extractplanes,fade,fftdnoiz,fftfilt,fieldmatch,fillborders,floodfill,fspp,"
      "gblur,gradfun,grayworld,greyedge,guided,haldclut,histeq,hqdn3d,hqx,hsvhold,hsvkey,hue,"
      "huesaturation,hwmap,hysteresis,identity,inflate,kerndeint,kirsch,lagfun,libvmaf,limitdiff,"
      "limiter,loop,lumakey,lut,lut1d,lut2,lut3d,lutrgb,lutyuv,maskedclamp,maskedmax,maskedmerge,"
      "maskedmin,maskedthreshold,maskfun,median,mergeplanes,midequalizer,mix,monochrome,morpho,"
      "mpdecimate,msad,multiply,negate,nlmeans,nnedi,noformat,noise,normalize,oscilloscope,overlay,"
      "overlay_cuda,owdenoise,paletteuse,photosensitivity,pixelize,pixscope,pp7,premultiply,prewitt,"
      "pseudocolor,psnr,random,removegrain,removelogo,reverse,roberts,sab,scale2ref,scale_cuda,"
      "scale_npp,scale_qsv,scale_vaapi,scale_vulkan,scharr,segment,select,selectivecolor,setdar,"
      "setfield,setrange,sharpen_npp,shuffleframes,shuffleplanes,signalstats,smartblur,sobel,spp,sr,"
      "ssim,subtitles,super2xsai,swapuv,tblend,threshold,thumbnail,thumbnail_cuda,tlut2,tmedian,"
      "tmidequalizer,tmix,tonemap,tpad,unpremultiply,unsharp,uspp,vaguedenoiser,varblur,vibrance,vif,"
      "vignette,w3fdif,xbr,xmedian,xpsnr,yadif,yadif_cuda,yaepblur",
                                  LFV_KEEPS_PLACES },
    { "hwupload,hwupload_cuda",   LFV_STOCK_UPLOAD },
    { "hwdownload",               LFV_STOCK_DOWNLOAD },
    { "scale_cuda",               LFV_NAMES_FORMAT | LFV_KEEPS_CROP_FIELDS },
    { "bilateral_cuda",           LFV_SHIFTS_HALF_A_PIXEL | LFV_GIVES_POOL_SIZE },
    { "chromakey_cuda",           LFV_SHIFTS_HALF_A_PIXEL },
    { "overlay_cuda",             LFV_GIVES_POOL_SIZE },

    /* Ours, and crop_cuda above. */
    { "decode",                   LFV_DECODES },
    { "decode_cuda",              LFV_DECODES | LFV_DECODES_TO_GPU },
    { "upload_cuda",              LFV_UPLOADS | LFV_PASSES_CHANGES },
    { "download_cuda",            LFV_PASSES_CHANGES },
    { "convert",                  LFV_CONVERTS },
    { "convert_cuda",             LFV_NAMES_FORMAT },
    { "warp,warp_cuda",           LFV_WARPS },
    { "follow,follow_cuda",       LFV_FOLLOWS },
    { "centroid,centroid_cuda",   LFV_MEASURES_CENTROID },
    { "blobs,blobs_cuda,match,match_cuda,spots,spots_cuda", LFV_MEASURES_BLOBS },
    { "corners,corners_cuda",     LFV_MEASURES_CORNERS },
    { "piv,piv_cuda",             LFV_MEASURES_FLOW },
    { "register,register_cuda",   LFV_REGISTERS },
    { "copymarks",                LFV_COPIES_MARKS | LFV_PASSES_CHANGES },
};
// clang-format on

int ff_lfv_has_role(const AVFilterContext *ctx, uint64_t roles)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(table); i++)
        if (table[i].roles & roles && av_match_name(ctx->filter->name, table[i].names))
            return 1;
    return 0;
}

const AVFilterContext *ff_lfv_find_role(const AVFilterGraph *graph, uint64_t roles)
{
    for (unsigned i = 0; i < graph->nb_filters; i++)
        if (ff_lfv_has_role(graph->filters[i], roles))
            return graph->filters[i];
    return NULL;
}

struct LFVContext *ff_lfv_base_of(const AVFilterContext *ctx)
{
    return LFV_INTERNAL_FLAGS(ctx->filter) & LFV_FLAG_HAS_BASE ? ctx->priv : NULL;
}
