package io.cistern.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.cli.frame.Console;
import io.cistern.cli.frame.ExitStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Hands a command to a warm process, and passes its streams on. This runs before anything else in
 * every command, so it loads few classes, and joins no strings with a plus, which takes 20 ms to
 * link.
 */
public final class WarmClient {
  /** These need the terminal, stay for long, or manage processes. */
  private static final Set<String> COLD =
      Set.of(
          "start",
          "stop",
          "cluster",
          "status",
          "serve",
          "shell",
          "hbase-shell",
          "demo",
          "backup",
          "restore");

  private static final int INPUT_BYTES = 1 << 16;

  private final Frames frames;
  private final Console console;

  private WarmClient(Frames frames, Console console) {
    this.frames = frames;
    this.console = console;
  }

  /** Returns the command's exit status, or nothing if no warm process has taken it. */
  public static OptionalInt run(Console console, List<String> arguments) {
    try {
      boolean stops = arguments.contains("stop");
      Optional<Context> context =
          suits(arguments) || stops ? Context.of(arguments) : Optional.empty();
      // The call has the environment, with its secrets, so it goes only to this user's own process.
      if (context.isEmpty()
          || !Files.getOwner(context.get().socket())
              .getName()
              .equals(System.getProperty("user.name"))) {
        return OptionalInt.empty();
      }
      // Naming Linux's own provider spares a search through every jar for another.
      System.getProperties()
          .putIfAbsent(
              "java.nio.channels.spi.SelectorProvider", "sun.nio.ch.EPollSelectorProvider");
      Frames frames =
          new Frames(SocketChannel.open(UnixDomainSocketAddress.of(context.get().socket())));
      if (stops) {
        // A caller that hangs up ends the warm process, so the store need not wait for its warm-up.
        frames.close();
        return OptionalInt.empty();
      }
      frames.send(
          Frames.Kind.CALL,
          new Call(context.get().text(), console.errIsTerminal(), arguments, console.environment())
              .toBytes());
      frames.receive();
      return OptionalInt.of(new WarmClient(frames, console).relay());
    } catch (IOException | InvalidPathException e) {
      // There is none, or it is busy.
      return OptionalInt.empty();
    }
  }

  /** Plays a call through a socket in a folder, so that its classes are loaded. */
  public static void rehearse(Console console, Path folder) throws IOException {
    Optional<Context> context = Context.of(List.of());
    UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("call"));
    try (ServerSocketChannel server =
            ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
        Frames client = new Frames(SocketChannel.open(address));
        Frames process = new Frames(server.accept())) {
      Call call = new Call(context.map(Context::text).orElse(""), false, List.of(), Map.of());
      client.send(Frames.Kind.CALL, call.toBytes());
      process.send(Frames.Kind.OUT, Files.getOwner(folder).getName().getBytes(UTF_8));
      process.send(Frames.Kind.EXIT, new byte[1]);
      int unused = new WarmClient(client, console).relay();
    }
  }

  /** A name like /dev/fd/63 means something else in another process, and a URI may need a login. */
  static boolean suits(List<String> arguments) {
    for (String word : arguments) {
      if (COLD.contains(word)
          || word.contains("/dev/")
          || word.contains("/proc/")
          || word.contains(":/")) {
        return false;
      }
    }
    return true;
  }

  private int relay() {
    try {
      while (true) {
        Frames.Frame frame = frames.receive();
        if (frame.kind() == Frames.Kind.EXIT) {
          return frame.bytes()[0];
        } else if (frame.kind() == Frames.Kind.IN) {
          // Input is read only when it is asked for, and output goes on while it is awaited.
          Thread reader = new Thread(this::read);
          reader.setDaemon(true);
          reader.start();
        } else {
          frames.send(
              frame.kind(),
              write(
                  frame.kind() == Frames.Kind.OUT ? console.out() : console.err(), frame.bytes()));
        }
      }
    } catch (IOException e) {
      new PrintStream(console.err(), true, UTF_8)
          .println(
              "Cannot go on: the process that ran the command was ended. Check what it has done, and run it again");
      return ExitStatus.FAILED.code();
    }
  }

  private static byte[] write(OutputStream stream, byte[] bytes) {
    try {
      if (bytes.length == 0) {
        stream.close();
      } else {
        stream.write(bytes);
        stream.flush();
      }
      return new byte[0];
    } catch (IOException e) {
      return String.valueOf(e.getMessage()).getBytes(UTF_8);
    }
  }

  private void read() {
    byte[] answer = new byte[1 + INPUT_BYTES];
    try {
      answer = Arrays.copyOf(answer, 1 + Math.max(0, console.in().read(answer, 1, INPUT_BYTES)));
    } catch (IOException e) {
      answer = ("\1" + e.getMessage()).getBytes(UTF_8);
    }
    try {
      frames.send(Frames.Kind.IN, answer);
    } catch (IOException e) {
      // The relay finds the connection broken too, and says so.
    }
  }
}
