# Read after core.mk. unpack.wasm is liblzma's decoder, which unpacks the npm package's other files.
# It saves a browser a fifth of what gzip, the only kind that it knows itself, would have it fetch.

XZ := $(SOURCES)/xz-utils/src
XZ_FILES := $(addprefix common/,common alone_decoder filter_common filter_decoder) \
    lz/lz_decoder lzma/lzma_decoder
XZ_CALLS := malloc lzma_alone_decoder lzma_code

$(SOURCES)/xz-utils:
	tools/ports/sources.sh $(@D) $(@F)

$(OUT)/unpack.wasm: | $(SOURCES)/xz-utils $(HEADERS)
	$(TARGET_CC) -O2 -g0 -s -w -mexec-model=reactor -DNDEBUG -DHAVE_STDBOOL_H -DHAVE_STDINT_H \
	    -DHAVE_INTTYPES_H -DHAVE_DECODER_LZMA1 -DSIZEOF_SIZE_T=4 -DMYTHREAD_H -I$(XZ)/common \
	    $(addprefix -I$(XZ)/liblzma/,api common check lz lzma rangecoder simple delta) \
	    $(XZ_CALLS:%=-Wl$(comma)--export=%) $(XZ_FILES:%=$(XZ)/liblzma/%.c) -o $@
