package io.cistern.testing;

import io.cistern.container.Store;
import io.cistern.hbase.Cistern;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** An embedded store that {@code cistern start} runs in the background. Closing it kills it. */
public record EmbeddedStore(Path data) implements AutoCloseable {
  public Cli cli() {
    return Cli.with("--data=" + data);
  }

  public EmbeddedStore start() throws IOException, InterruptedException {
    Outcome.of(cli().process("start")).ok();
    return this;
  }

  public void stop() {
    cli().run("stop").ok();
  }

  /** Returns a builder for a client that gives up after a second or two. */
  public Cistern.Builder impatient() {
    return Cistern.builder()
        .environment(Map.of())
        .data(data)
        .set("hbase.client.retries.number", "6");
  }

  public Store open() {
    return Cistern.builder().environment(Map.of()).data(data).open();
  }

  public Endpoint endpoint() {
    return new DataFolder(data).host().orElseThrow().endpoint();
  }

  /** Sends SIGKILL, and waits until the store's locks are free. */
  public void kill() {
    DataFolder folder = new DataFolder(data);
    for (Optional<DataFolder.Host> host = folder.host(); host.isPresent(); host = folder.host()) {
      ProcessHandle.of(host.get().endpoint().pid()).ifPresent(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  public void close() {
    kill();
  }
}
