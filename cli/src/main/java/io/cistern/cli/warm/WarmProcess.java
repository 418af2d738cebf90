package io.cistern.cli.warm;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.CisternException;
import io.cistern.cli.frame.Console;
import io.cistern.cli.frame.DetachedJvm;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.hbase.folder.PrivateFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntBiFunction;
import org.slf4j.LoggerFactory;

/**
 * A process that runs one command after another, so that each finds its code loaded and compiled.
 * It serves one {@link Context} and one call at a time, and lives only while a started store does,
 * or for a cluster from {@code start} to {@code stop}. It is not the store's process, which it
 * therefore cannot take down.
 */
public final class WarmProcess {
  /** The first argument of the command line that becomes one. */
  public static final String OPTION = "--warm-process";

  private static final int MOST_PROCESSES = 2;
  private static final int MOST_CALLS = 1000;
  private static final Duration MOST_IDLE = Duration.ofMinutes(15);
  private static final Duration POLL = Duration.ofSeconds(1);

  private static final Duration LAUNCH_POLL = Duration.ofMillis(25);

  /** The commands of a script follow one another sooner than this, so no warm-up comes between. */
  private static final Duration PAUSE = Duration.ofMillis(400);

  /** As a shell reports Ctrl-C. Nobody sees it. */
  private static final int INTERRUPTED = 130;

  private final Context context;
  private final ToIntBiFunction<Console, String[]> program;
  private final Semaphore free = new Semaphore(1);
  private final BlockingQueue<Frames> callers = new LinkedBlockingQueue<>();

  /** Counts each start and each end of a call, so it is odd while one runs. */
  private final AtomicInteger turns = new AtomicInteger();

  /** The JVM clears it before it runs out of memory, after which nothing here can be trusted. */
  private final SoftReference<Object> canary = new SoftReference<>(new Object());

  private WarmProcess(Context context, ToIntBiFunction<Console, String[]> program) {
    this.context = context;
    this.program = program;
  }

  /** Starts one for calls like this one, if their store has been started. Nothing depends on it. */
  public static void offer(List<String> arguments) {
    try {
      Optional<Context> context =
          WarmClient.suits(arguments) || arguments.contains("start")
              ? Context.of(arguments)
              : Optional.empty();
      if (context.flatMap(WarmProcess::host).isPresent() && hasPlace(context.orElseThrow())) {
        launch(context.orElseThrow());
      }
    } catch (IOException | CisternException | InvalidPathException e) {
      LoggerFactory.getLogger(WarmProcess.class).debug("Cannot start a warm process", e);
    }
  }

  /** Starts one for the cluster of calls like this one, and returns whether it listens. */
  public static boolean startForCluster(List<String> arguments)
      throws IOException, InterruptedException {
    Optional<Context> context = Context.of(arguments);
    if (context.isEmpty()) {
      return false;
    }
    Path socket = context.get().socket();
    if (hasPlace(context.get())) {
      Files.deleteIfExists(socket);
      Process process = launch(context.get());
      while (process.isAlive() && !Files.exists(socket)) {
        Thread.sleep(LAUNCH_POLL.toMillis());
      }
    }
    return Files.exists(socket);
  }

  private static Process launch(Context context) throws IOException {
    List<String> call = Lists.newArrayList(OPTION);
    call.addAll(context.storeOptions());
    // Its heap grows and shrinks with each large command, which in small pages costs many faults.
    return DetachedJvm.of(List.of("-XX:+UseTransparentHugePages"), call)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Serves calls until it is of no more use. It returns at once if another serves its context. */
  public static void serve(List<String> arguments, ToIntBiFunction<Console, String[]> program)
      throws IOException, InterruptedException {
    Context context = Context.of(arguments).orElseThrow();
    try (FileChannel locks = openLocks(context)) {
      if (takePlace(locks, context)) {
        new WarmProcess(context, program).serve();
      }
    }
  }

  private static boolean hasPlace(Context context) throws IOException {
    try (FileChannel locks = openLocks(context)) {
      return takePlace(locks, context);
    }
  }

  private static FileChannel openLocks(Context context) throws IOException {
    PrivateFolder.ensure(Objects.requireNonNull(context.socket().getParent()));
    return FileChannel.open(
        context.socket().resolveSibling("locks"),
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE);
  }

  /**
   * Locks one byte for the context, and one of the first few as a place among this user's
   * processes.
   */
  private static boolean takePlace(FileChannel locks, Context context) throws IOException {
    if (locks.tryLock(MOST_PROCESSES + Integer.toUnsignedLong(context.text().hashCode()), 1, false)
        != null) {
      for (int place = 0; place < MOST_PROCESSES; place++) {
        if (locks.tryLock(place, 1, false) != null) {
          return true;
        }
      }
    }
    return false;
  }

  private static Optional<DataFolder.Host> host(Context context) {
    return context.store().flatMap(DataFolder::host).filter(DataFolder.Host::resident);
  }

  private void serve() throws IOException, InterruptedException {
    Optional<ProcessHandle> host =
        host(context).flatMap(running -> ProcessHandle.of(running.endpoint().pid()));
    if (host.isEmpty() && context.store().isPresent()) {
      return;
    }
    Files.deleteIfExists(context.socket());
    context.socket().toFile().deleteOnExit();
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(context.socket()));
      daemon(() -> accept(server));
      rehearse();
      // A cluster is shared, so it is given no work that nobody asked for.
      context.store().ifPresent(folder -> daemon(() -> warmUp(new WarmUp(folder))));
      Stopwatch idle = Stopwatch.createStarted();
      for (int calls = 0; calls < MOST_CALLS && isSound(); ) {
        Frames caller = callers.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
        // A process that has ended has no command, even while nobody has collected its status.
        if (host.filter(store -> store.info().command().isEmpty()).isPresent()
            || idle.elapsed().compareTo(MOST_IDLE) > 0) {
          return;
        } else if (caller != null) {
          turns.incrementAndGet();
          answer(caller);
          turns.incrementAndGet();
          calls++;
          idle.reset().start();
        }
      }
    }
  }

  /** Loads what every command needs, with one that only reads. */
  private void rehearse() {
    OutputStream nowhere = OutputStream.nullOutputStream();
    List<String> call = Lists.newArrayList("ledger", "--drafts");
    call.addAll(context.storeOptions());
    int unused =
        program.applyAsInt(
            new Console(InputStream.nullInputStream(), nowhere, nowhere, System.getenv(), false),
            call.toArray(String[]::new));
  }

  /** Warms up between calls. A store that has nothing to bill is looked at again after each. */
  private void warmUp(WarmUp warmUp) {
    int emptyAt = -1;
    for (int seen = 0; !warmUp.isDone(); seen = turns.get()) {
      Uninterruptibles.sleepUninterruptibly(PAUSE);
      int turn = seen;
      BooleanSupplier undisturbed = () -> turns.get() == turn;
      while (turn % 2 == 0
          && turn != emptyAt
          && undisturbed.getAsBoolean()
          && !warmUp.isDone()
          && host(context).isPresent()) {
        emptyAt = warmUp.runOnce(undisturbed) ? emptyAt : turn;
      }
    }
  }

  /** One that has grown large ends, which gives its memory back. */
  private boolean isSound() {
    return canary.get() != null
        && Runtime.getRuntime().totalMemory() < Runtime.getRuntime().maxMemory() / 2;
  }

  /** A caller that finds it busy runs the command itself, which may be further down a pipe. */
  private void accept(ServerSocketChannel server) {
    try {
      while (true) {
        Frames caller = new Frames(server.accept());
        if (free.tryAcquire()) {
          callers.add(caller);
        } else {
          caller.close();
        }
      }
    } catch (IOException closed) {
      // The process is ending.
    }
  }

  private void answer(Frames caller) throws IOException {
    try (caller) {
      Call call = Call.fromBytes(caller.receive().bytes());
      if (!call.context().equals(context.text())) {
        free.release();
        return;
      }
      caller.send(Frames.Kind.TAKEN, new byte[0]);
      RemoteConsole console = new RemoteConsole(caller);
      AtomicBoolean ended = new AtomicBoolean();
      daemon(
          () -> {
            console.listen();
            // Ctrl-C, or whatever else ends the client, ends its command just as abruptly.
            if (!ended.get()) {
              System.exit(INTERRUPTED);
            }
          });
      int status = program.applyAsInt(console.of(call), call.arguments().toArray(String[]::new));
      ended.set(true);
      free.release();
      caller.send(Frames.Kind.EXIT, new byte[] {(byte) status});
    }
  }

  private static void daemon(Runnable work) {
    Thread thread = new Thread(work, "cistern-warm");
    thread.setDaemon(true);
    thread.start();
  }
}
