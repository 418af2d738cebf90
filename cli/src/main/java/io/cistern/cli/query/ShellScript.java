package io.cistern.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cistern.CisternException;
import io.cistern.internal.query.syntax.StatementReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.util.function.Consumer;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Runs the lines of standard input. A verb takes one line. A query goes on to a semicolon, the next
 * command or the end. A command that fails is reported, and the rest still run.
 */
final class ShellScript {
  private final ShellSession session;
  private final Consumer<String> messages;
  private final StringBuilder pending = new StringBuilder();
  private int firstLine;
  private boolean allDone = true;

  ShellScript(ShellSession session, Consumer<String> messages) {
    this.session = session;
    this.messages = messages;
  }

  /** Returns whether every command succeeded. */
  boolean run(InputStream in) throws IOException {
    LineNumberReader lines =
        new LineNumberReader(
            new InputStreamReader(
                BOMInputStream.builder().setInputStream(in).get(), UTF_8.newDecoder()));
    for (String text; session.isOpen() && (text = lines.readLine()) != null; ) {
      if (ShellSession.beginsCommand(text)) {
        runPending();
      }
      if (pending.isEmpty()) {
        firstLine = lines.getLineNumber();
      }
      boolean inQuery = !pending.isEmpty() || ShellSession.isQuery(text);
      pending.append(text).append('\n');
      if (!inQuery
          || pending.length() > StatementReader.MAX_LENGTH
          || (text.contains(";") && StatementReader.isTerminated(pending.toString()))) {
        runPending();
      }
    }
    runPending();
    return allDone;
  }

  private void runPending() {
    try {
      session.run(pending.toString());
    } catch (CisternException e) {
      allDone = false;
      messages.accept("Line " + firstLine + ": " + e.getMessage());
    }
    pending.setLength(0);
  }
}
