# For parts.mk: the libraries through which C and Java call kernels. Java's are left out if there is no JDK 17 or newer.

KERNELS := objects/runtime/kernels
COMMON_OBJECTS := $(addprefix $(KERNELS)/,devices.o memory.o modules.o textures.o) $(call objects_of,runtime/offload/*.cpp)
OBJECTS += $(call objects_of,runtime/kernels/*.cpp runtime/offload/*.cpp)

JAVAC := $(realpath $(shell command -v $(if $(JAVA_HOME),$(JAVA_HOME)/bin/)javac))
JDK := $(patsubst %/bin/javac,%,$(JAVAC))
JAVA_RELEASE := $(if $(wildcard $(JDK)/include/jni.h),$(shell sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' $(JDK)/release))
HAS_JDK := $(shell test 0$(JAVA_RELEASE) -ge 17 && echo yes)

.PHONY: kernel-libraries
kernel-libraries: root/lib/libclport_opencl.a $(addprefix $(PRIVATE)/,libclport_kernels.a libswan.a back-end-opencl.o back-end-cuda.o)

records/version: always ; $(call record,$(VERSION))

root/lib/libclport_opencl.a: parts/kernel-libraries parts/clportConfig.cmake records/version
	sh $< root $(VERSION)

$(KERNELS)/c_library.inc: runtime/kernels/c_library.cuh
	@mkdir -p $(@D)
	{ echo 'R"text('; cat $<; echo ')text"'; } >$@

$(KERNELS)/run_time_compiler.o: $(KERNELS)/c_library.inc
$(KERNELS)/run_time_compiler.o: private RUNTIME_FLAGS += -I$(KERNELS)

$(PRIVATE)/libclport_kernels.a: $(COMMON_OBJECTS)
$(PRIVATE)/libswan.a: $(KERNELS)/swan.o
$(PRIVATE)/libclport_kernels.a $(PRIVATE)/libswan.a:
	@mkdir -p $(@D)
	rm -f $@
	$(AR) rcsD $@ $^

$(PRIVATE)/back-end-cuda.o: $(KERNELS)/run_time_compiler.o
$(PRIVATE)/back-end-opencl.o $(PRIVATE)/back-end-cuda.o: $(PRIVATE)/back-end-%.o: $(KERNELS)/%.o
	@mkdir -p $(@D)
	$(LD) -r $^ -o $@

ifeq ($(HAS_JDK),yes)
OBJECTS += objects/runtime/java/jni.o
JNI_LIBRARIES := root/lib/libclport_jni_opencl.so root/lib/libclport_jni_cuda.so
kernel-libraries: root/lib/clport.jar $(JNI_LIBRARIES)

objects/runtime/java/jni.o: private RUNTIME_FLAGS += -isystem $(JDK)/include -isystem $(JDK)/include/linux

root/lib/libclport_jni_opencl.so: $(PRIVATE)/libclport_cudart.a
$(JNI_LIBRARIES): root/lib/libclport_jni_%.so: objects/runtime/java/jni.o root/lib/libclport_opencl.a \
                                               $(PRIVATE)/libclport_kernels.a $(PRIVATE)/back-end-%.o
	echo '{ global: Java_*; JNI_OnLoad; local: *; };' >$@.symbols
	$(CXX) -shared -s $< -Lroot/lib -lclport_$* -Wl,--version-script=$@.symbols,--no-undefined -o $@
	rm $@.symbols

root/lib/clport.jar: $(wildcard runtime/java/clport/*.java)
	rm -rf objects/classes
	$(JAVAC) --release 17 -Xlint:all -d objects/classes $^ 2>objects/classes.warnings || { cat objects/classes.warnings >&2; exit 1; }
	$(JDK)/bin/jar --create --no-manifest --file $@ -C objects/classes .
JAVA_WARNINGS := objects/classes.warnings
endif
