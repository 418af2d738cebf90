package io.cistern.cli.query;

import io.cistern.CisternException;
import io.cistern.cli.frame.Console;
import io.cistern.container.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.function.Consumer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** The shell at a terminal, with line editing, history and completion. */
final class ShellPrompt {
  private final ShellSession session;
  private final Store store;
  private final Consumer<String> messages;

  ShellPrompt(ShellSession session, Store store, Consumer<String> messages) {
    this.session = session;
    this.store = store;
    this.messages = messages;
  }

  void run(Console console) throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).dumb(true).build()) {
      terminal.handle(Terminal.Signal.INT, signal -> session.cancel());
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new ShellLineParser())
              .completer(new ShellCompleter(store))
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "     ... ")
              .build();
      historyFile(console).ifPresent(file -> reader.setVariable(LineReader.HISTORY_FILE, file));
      messages.accept("Type help for the commands, and exit to leave.");
      while (session.isOpen()) {
        runNext(reader);
      }
    }
  }

  private void runNext(LineReader reader) {
    try {
      session.run(reader.readLine("cistern> "));
    } catch (UserInterruptException e) {
      session.cancel();
    } catch (EndOfFileException e) {
      session.run("exit");
    } catch (CisternException e) {
      messages.accept(String.valueOf(e.getMessage()));
    }
  }

  /** The history holds values that were put, so only its owner may read it. */
  private Optional<Path> historyFile(Console console) {
    Optional<Path> file = console.variable("HOME").map(home -> Path.of(home, ".cistern_history"));
    try {
      if (file.isPresent() && Files.notExists(file.get())) {
        Files.createFile(
            file.get(),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      return file;
    } catch (IOException e) {
      messages.accept("Cannot keep a history in " + e.getMessage());
      return Optional.empty();
    }
  }
}
