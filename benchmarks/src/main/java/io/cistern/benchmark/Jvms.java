package io.cistern.benchmark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts JVMs with this one's class path. What each logs goes to a file in the work folder. */
record Jvms(Path home, Path work) {
  ProcessBuilder prepare(String name, List<String> options, Class<?> main, List<String> arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + home.resolve("conf/jvm.options"));
    command.add("-XX:+UseParallelGC");
    command.add("-Dcistern.home=" + home);
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(work.resolve("tmp")));
    command.add("-Dlog4j.configuration=benchmark-log4j.properties");
    command.addAll(options);
    command.add("-cp");
    command.add(work.resolve("conf") + File.pathSeparator + System.getProperty("java.class.path"));
    command.add(main.getName());
    command.addAll(arguments);
    return new ProcessBuilder(command)
        .redirectError(log(name).toFile())
        .redirectOutput(ProcessBuilder.Redirect.INHERIT);
  }

  Path log(String name) throws IOException {
    return Files.createDirectories(work.resolve("logs")).resolve(name + ".log");
  }
}
