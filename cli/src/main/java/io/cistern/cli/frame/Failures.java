package io.cistern.cli.frame;

import com.google.common.base.Throwables;
import io.cistern.CisternException;
import io.cistern.output.TerminalText;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what a command throws into a sentence and an exit status. Stack traces go to the log. */
public final class Failures {
  private final PrintWriter err;
  private String lastMessage = "";

  public Failures(PrintWriter err) {
    this.err = err;
  }

  public ExitStatus wrongCall(ParameterException e) {
    if (e.getCommandLine().getParent() == null
        && "Missing required subcommand".equals(e.getMessage())) {
      e.getCommandLine().usage(err);
      return ExitStatus.WRONG_CALL;
    }
    print(String.valueOf(e.getMessage()));
    UnmatchedArgumentException.printSuggestions(e, err);
    err.println("See: " + e.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return ExitStatus.WRONG_CALL;
  }

  public ExitStatus failed(Throwable failure) {
    if (!(failure instanceof ResultStream.ReaderGoneException)) {
      print(describe(failure));
      LoggerFactory.getLogger(Failures.class).debug("The command failed", failure);
    }
    return ExitStatus.FAILED;
  }

  /** Closing the output may fail again for the reason that was just reported. */
  private void print(String message) {
    if (!message.equals(lastMessage)) {
      err.println(TerminalText.lines(Flags.spell(message)));
    }
    lastMessage = message;
  }

  private static String describe(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof CisternException) {
        return String.valueOf(cause.getMessage());
      } else if (cause instanceof OutOfMemoryError) {
        return "Cannot go on: out of memory. Allow more, for example with CISTERN_OPTS=-Xmx8g";
      } else if (cause instanceof NoSuchFileException file) {
        return "Cannot open " + file.getFile() + ": there is no such file or folder";
      } else if (cause instanceof AccessDeniedException file) {
        return "Cannot open " + file.getFile() + ": permission denied";
      } else if (cause instanceof FileAlreadyExistsException file) {
        return "Cannot create " + file.getFile() + ": it exists already";
      }
    }
    Throwable cause = failure instanceof UncheckedIOException io ? io.getCause() : failure;
    if (cause instanceof IOException) {
      return "Cannot read or write: "
          + String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }
    return "Cannot go on after an unexpected error: " + cause + LogFile.hint();
  }
}
