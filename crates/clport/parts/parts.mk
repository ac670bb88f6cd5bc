# Builds the parts of clport that are not Rust, and lays them out in root/ as an installation has them.
#
# build.rs runs this in target/parts, where `exporter`, `runtime` and `parts` are links into the checkout. So every
# path here is relative and free of spaces, and a compiler's message names a file as the checkout does.
# The file `llvm-config` there holds the path of the one to use.

LLVM_CONFIG := $(shell cat llvm-config)
LLVM_LIBDIR := $(shell $(LLVM_CONFIG) --libdir)
LLVM_MAJOR := $(firstword $(subst ., ,$(shell $(LLVM_CONFIG) --version)))
LLVM_INCLUDE := $(filter-out /usr/include,$(shell $(LLVM_CONFIG) --includedir))
CLANG_HEADERS := $(firstword $(wildcard $(addsuffix /clang/$(LLVM_MAJOR)/include,$(LLVM_LIBDIR) $(LLVM_LIBDIR)/../lib)))

EXPORTER_FLAGS := $(addprefix -isystem ,$(LLVM_INCLUDE)) $(filter-out -I%,$(shell $(LLVM_CONFIG) --cxxflags)) \
                  -fno-rtti -O1 -ffunction-sections
RUNTIME_FLAGS := -std=c++17 -Iruntime/include -O2 -fPIC -pthread

objects_of = $(patsubst %.cpp,objects/%.o,$(sort $(wildcard $1)))
EXPORTER_OBJECTS := $(call objects_of,exporter/*.cpp)
RUNTIME_OBJECTS := $(call objects_of,runtime/src/*.cpp)
TOOL_OBJECTS := $(call objects_of,runtime/tools/*.cpp)
JUMP_OBJECTS := objects/toolkit/share.o objects/toolkit/streams.o
OBJECTS := $(EXPORTER_OBJECTS) $(RUNTIME_OBJECTS) $(TOOL_OBJECTS) $(JUMP_OBJECTS)

PRIVATE := root/lib/clport
LIBRARY := root/lib/libclport_runtime.a

.PHONY: all links always
.DELETE_ON_ERROR:
.SUFFIXES:

all: $(PRIVATE)/clport-exporter $(LIBRARY) $(PRIVATE)/clport-devices $(PRIVATE)/clport-oclcc \
     $(PRIVATE)/clang/include/stddef.h links $(PRIVATE)/libclport_cudart.a $(PRIVATE)/libcudart.so kernel-libraries
	@cat /dev/null $(OBJECTS:.o=.warnings) $(JAVA_WARNINGS) >warnings

# A record changes only when its text does, so what depends on it is remade after a change of flags or of the file list.
record = @mkdir -p $(@D); echo '$1' | cmp -s - $@ || echo '$1' >$@
records/exporter-flags: always ; $(call record,$(CXX) $(EXPORTER_FLAGS) $(shell $(LLVM_CONFIG) --version))
records/runtime-flags: always ; $(call record,$(CXX) $(RUNTIME_FLAGS))
records/exporter-objects: always ; $(call record,$(EXPORTER_OBJECTS))
records/runtime-objects: always ; $(call record,$(RUNTIME_OBJECTS))

# Warnings are kept, not fatal: a newer compiler must not stop an install. `make lint` fails on any.
define compile
@mkdir -p $(@D)
@$(CXX) $1 -Wall -Wextra -MMD -MP -c $< -o $@ 2>$(@:.o=.warnings) || { cat $(@:.o=.warnings) >&2; exit 1; }
endef

# Reading Clang's headers takes most of an exporter file's time, so those that all of them use are precompiled.
records/clang.h: always
	@mkdir -p $(@D)
	@grep '^#include <' exporter/common.h >$@.new; cmp -s $@.new $@ || cp $@.new $@

records/clang.h.gch: records/clang.h records/exporter-flags
	$(CXX) $(EXPORTER_FLAGS) -x c++-header $< -o $@

objects/exporter/%.o: exporter/%.cpp records/clang.h.gch
	$(call compile,$(EXPORTER_FLAGS) -include records/clang.h)

objects/runtime/%.o: runtime/%.cpp records/runtime-flags
	$(call compile,$(RUNTIME_FLAGS))

$(LIBRARY): $(RUNTIME_OBJECTS) records/runtime-objects
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $(RUNTIME_OBJECTS)

# The runtime as clport-nvcc and -lcudart link it: one object that shows nothing but the jumps of parts/share.cpp.
# cuFFT is large, and stands beside it, as do the jumps of parts/streams.cpp.
# Each copy's rand calls the next one, so those are no jumps.
STREAM_CALLS := StreamCreate|_per_thread
objects/toolkit/entries.h: $(LIBRARY)
	@mkdir -p $(@D)
	nm -g --defined-only $< | awk '$$2 ~ /[TW]/ && $$3 !~ /^(_|cufft|s?rand$$)/ { print $$3 }' | LC_ALL=C sort -u >$(@D)/names
	awk '{ print $$1, "clport_own_" $$1 }' $(@D)/names >$(@D)/renames
	{ echo "#define ENTRIES_CHECKSUM $$(cksum <$(@D)/names | cut -d' ' -f1)u"; \
	  awk '{ print "ENTRY(" NR - 1 ", " $$1 ")" }' $(@D)/names; } >$@
	grep -E '$(STREAM_CALLS)' $@ >$(@D)/stream_entries.h
	grep -vE '$(STREAM_CALLS)' $@ >$(@D)/common_entries.h

$(JUMP_OBJECTS): objects/toolkit/%.o: parts/%.cpp objects/toolkit/entries.h records/runtime-flags
	$(call compile,$(RUNTIME_FLAGS) -I$(@D) -iquote runtime/src)

$(PRIVATE)/libclport_cudart.a: $(JUMP_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	objcopy --redefine-syms=$(<D)/renames $(LIBRARY) $(<D)/own.a
	$(LD) -r --force-group-allocation $< $(<D)/own.a -o $(<D)/cudart.o
	@# g++'s unique symbols would stay global, and clash with a program's own use of std::make_shared.
	objcopy --wildcard --weaken-symbol='_Z*' $(<D)/cudart.o
	objcopy --keep-global-symbols=$(<D)/names -G clport_copy -G clport_entries -G rand -G srand $(<D)/cudart.o
	@# Here parts/streams.cpp does the job of the constructors of with_streams.h.
	objcopy --remove-section=.init_array.00102 $(<D)/cudart.o
	objcopy --wildcard --weaken-symbol='MPI*' $(<D)/cudart.o
	rm -f $@
	$(AR) rcsD $@ $(<D)/cudart.o $(<D)/streams.o $(filter objects/runtime/src/fft_%,$(RUNTIME_OBJECTS))

$(PRIVATE)/libcudart.so: parts/cuda-libraries records/runtime-flags
	CXX='$(CXX)' sh $< root

$(PRIVATE)/clport-devices $(PRIVATE)/clport-oclcc: $(PRIVATE)/clport-%: objects/runtime/tools/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $^ -o $@ -s -lOpenCL -pthread -ldl

$(PRIVATE)/clport-exporter: $(EXPORTER_OBJECTS) records/exporter-objects
	@mkdir -p $(@D)
	$(CXX) $(EXPORTER_OBJECTS) -o $@ -L$(LLVM_LIBDIR) -Wl,-rpath,$(LLVM_LIBDIR) -lclang-cpp \
	    $(shell $(LLVM_CONFIG) --link-shared --libs) -pthread

# The exporter of a release, which needs no LLVM. zlib and zstd stay shared: dpkg itself needs both.
static-exporter: $(EXPORTER_OBJECTS) records/exporter-objects
	$(CXX) $(EXPORTER_OBJECTS) -o $@ -s -Wl,--gc-sections,--as-needed \
	    -Wl,--start-group $(wildcard $(LLVM_LIBDIR)/libclang[A-Z]*.a $(LLVM_LIBDIR)/libLLVM*.a) -Wl,--end-group \
	    -l:libz.so.1 -l:libzstd.so.1 -pthread -ldl

# Clang's own headers, less those of other languages and of processors that no CUDA host has.
FOREIGN_HEADERS := opencl-c* __clang_hip* hexagon* hvx* riscv* sifive* vel* vecintrin.h wasm* lasx* lsx* msa.h *.modulemap \
                   $(if $(filter x86_64,$(shell uname -m)),arm* altivec.h ppc_wrappers) zos_wrappers
$(PRIVATE)/clang/include/stddef.h: records/exporter-flags parts/omp.h
	@test -n "$(CLANG_HEADERS)" || { echo "Clang's headers are missing: install libclang-common-$(LLVM_MAJOR)-dev" >&2; exit 1; }
	rm -rf $(@D)
	mkdir -p $(@D)
	cp parts/omp.h $(@D)
	cp -RL $(CLANG_HEADERS)/. $(@D)
	cd $(@D) && rm -rf $(FOREIGN_HEADERS)

# Links, so that an edit to a header or to the OpenCL library shows in a development build at once.
links:
	@mkdir -p root/share/clport
	@test -L root/include || ln -s ../runtime/include root/include
	@for part in src opencl cmake libraries; do \
	    test -L root/share/clport/$$part || ln -s ../../../runtime/$$part root/share/clport/$$part; \
	done

include parts/kernels.mk

-include $(OBJECTS:.o=.d)
