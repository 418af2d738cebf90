package io.cistern.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.cistern.cli.frame.Console;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A client's standard streams, as the warm process uses them. Each use waits for the client. */
final class RemoteConsole {
  private final Frames frames;
  private final Map<Frames.Kind, BlockingQueue<byte[]>> answers =
      Maps.toMap(List.of(Frames.Kind.values()), kind -> new LinkedBlockingQueue<>());

  RemoteConsole(Frames frames) {
    this.frames = frames;
  }

  Console of(Call call) {
    return new Console(
        new Input(),
        new Output(Frames.Kind.OUT),
        new Output(Frames.Kind.ERR),
        call.environment(),
        call.errIsTerminal());
  }

  /** Passes the client's answers to those who wait for them, until the client has gone. */
  void listen() {
    try {
      while (true) {
        Frames.Frame frame = frames.receive();
        Objects.requireNonNull(answers.get(frame.kind())).add(frame.bytes());
      }
    } catch (IOException gone) {
      // That is how every call ends.
    }
  }

  private byte[] ask(Frames.Kind kind, byte[] bytes) throws IOException {
    frames.send(kind, bytes);
    return Uninterruptibles.takeUninterruptibly(Objects.requireNonNull(answers.get(kind)));
  }

  private final class Input extends InputStream {
    private ByteArrayInputStream unread = new ByteArrayInputStream(new byte[0]);

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
      if (length == 0) {
        return 0;
      } else if (unread.available() == 0) {
        byte[] answer = ask(Frames.Kind.IN, new byte[0]);
        if (answer[0] != 0) {
          throw new IOException(new String(answer, 1, answer.length - 1, UTF_8));
        }
        unread = new ByteArrayInputStream(answer, 1, answer.length - 1);
      }
      return unread.read(bytes, offset, length);
    }
  }

  private final class Output extends OutputStream {
    private final Frames.Kind kind;

    Output(Frames.Kind kind) {
      this.kind = kind;
    }

    @Override
    public void write(int one) throws IOException {
      send(new byte[] {(byte) one});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length > 0) {
        send(Arrays.copyOfRange(bytes, offset, offset + length));
      }
    }

    @Override
    public void close() throws IOException {
      send(new byte[0]);
    }

    private synchronized void send(byte[] bytes) throws IOException {
      byte[] error = ask(kind, bytes);
      if (error.length > 0) {
        throw new IOException(new String(error, UTF_8));
      }
    }
  }
}
