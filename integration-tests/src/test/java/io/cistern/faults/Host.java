package io.cistern.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.internal.store.StorageStore;
import io.cistern.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** An embedded store in a process of its own. */
final class Host implements AutoCloseable {
  private final Path data;
  private final Path messages;
  private Process process;

  Host(Path data, Path messages) throws IOException, InterruptedException {
    this.data = data;
    this.messages = messages;
    start();
  }

  Cli cli(String namespace) {
    return Cli.with(
        "--data=" + data,
        "--namespace=" + namespace,
        "-D" + StorageStore.SETTLING_WINDOW + "=PT0.3S");
  }

  Store open(String namespace) {
    return Cistern.builder().environment(Map.of()).data(data).namespace(namespace).open();
  }

  void start() throws IOException, InterruptedException {
    process =
        Cli.with("--data=" + data)
            .process("start", "--foreground")
            .redirectErrorStream(true)
            .redirectOutput(messages.toFile())
            .start();
    while (!Files.readString(messages).contains("is running")) {
      assertThat(process.waitFor(50, TimeUnit.MILLISECONDS))
          .as(Files.readString(messages))
          .isFalse();
    }
  }

  /** Sends SIGKILL, and waits for the end. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
