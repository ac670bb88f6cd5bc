//! `clport kernels --lang java`, with the jar and its OpenCL back end.

mod support;

use support::calling::{PARTS, project};
use support::{Driver, finish};

#[test]
fn the_example_prints_what_it_does_in_c() {
    let project = project();
    project.clport("kernels plate.cu --lang java -o Plate.java").succeeds();
    project.javac("Heat.java Plate.java").succeeds();
    for driver in Driver::CPUS {
        project
            .java(driver, "-Xcheck:jni -XX:+AllowUserSignalHandlers Heat")
            .succeeds()
            .prints(&project.read("heat.expected"));
    }

    project
        .java(Driver::Pocl, "-Dclport.backend=metal Heat")
        .exits(1)
        .says("ClportException: clport.backend is `metal`");
    let mut without_device = project.command("java", "Heat");
    without_device.env("CLASSPATH", format!("{PARTS}/lib/clport.jar:.")).env("OCL_ICD_VENDORS", "/nonexistent");
    finish(without_device.env_remove("OCL_ICD_FILENAMES"))
        .exits(1)
        .says("ClportException: the opencl back end has no device");
    project.write("alone.jar", std::fs::read(format!("{PARTS}/lib/clport.jar")).unwrap());
    project
        .java(Driver::Pocl, "-cp alone.jar:. Heat")
        .exits(1)
        .says("ClportException: the opencl back end cannot be loaded");

    project.edit("Heat.java", "var sums = DeviceArray.zeros(float[]", "var sums = DeviceArray.zeros(int[]");
    project.javac("Heat.java Plate.java").exits(1).says("DeviceArray<int[]> cannot be converted");
}

#[test]
fn every_kind_of_parameter_arrives_and_misuse_throws() {
    let project = project();
    project.clport("kernels kinds.cu -I. -o Kinds.java --package org.example").succeeds();
    project.javac("Caller.java Kinds.java").succeeds();
    for driver in Driver::CPUS {
        project.java(driver, "Caller").succeeds().prints(&project.read("Caller.expected"));
    }
}

#[test]
fn awkward_names_and_long_texts_compile() {
    let project = project();
    let padding = format!("// {}\n", "é?? \\u0022 ".repeat(8000));
    project.write(
        "k.cu",
        padding
            + "struct Size { int bytes, at, i; float *all[2]; };\nstruct Empty {};\n__constant__ Size record[3];\n\
               __global__ void wait(Size grid, int native, Empty, float (*rows)[4]) { rows[0][0] = record[0].at; }\n",
    );
    project.clport("kernels k.cu -o K.java").succeeds();
    project.clport("kernels by_hand.cl -o ByHand.java").succeeds();
    project.javac("K.java ByHand.java").succeeds();
    project.clport("kernels k.cu -o k.h").succeeds();
    project.cc("gcc", "-fsyntax-only -x c k.h -Wno-unused-function").succeeds();

    project.write("u.cu", "union U { int a; float b; };\n__global__ void k(U u) {}\n");
    project.clport("kernels u.cu -o K.java").exits(1).says("u.cu:2").says("a union");
    project.clport("kernels u.cu -o my-kernels.java").exits(2).says("cannot name a Java class");
}
