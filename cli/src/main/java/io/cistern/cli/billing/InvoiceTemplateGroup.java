package io.cistern.cli.billing;

import io.cistern.CisternException;
import io.cistern.billing.presentation.InvoiceTemplate;
import io.cistern.cli.frame.CisternCommand;
import io.cistern.cli.frame.ExitStatus;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The group {@code cistern invoice-template}. */
@Command(
    name = "invoice-template",
    description = "Show or change how invoices look.",
    subcommands = {
      InvoiceTemplateGroup.Show.class,
      InvoiceTemplateGroup.Save.class,
      InvoiceTemplateGroup.Reset.class
    })
public final class InvoiceTemplateGroup {
  static InvoiceTemplate read(Path file) throws IOException {
    // A character takes up to three bytes.
    if (Files.size(file) > 3L * InvoiceTemplate.MAX_LENGTH) {
      throw new CisternException(
          "Cannot use the invoice template "
              + file
              + ": it has over "
              + InvoiceTemplate.MAX_LENGTH
              + " characters");
    }
    try {
      return InvoiceTemplate.parse(file.toString(), Files.readString(file));
    } catch (CharacterCodingException e) {
      throw new CisternException(
          "Cannot use the invoice template " + file + ": it is not UTF-8", e);
    }
  }

  @Command(name = "show", description = "Print the template in use, to start your own from.")
  static final class Show extends CisternCommand {
    @Override
    protected ExitStatus run() {
      out().print(InvoiceTemplate.of(store()).text());
      return ExitStatus.DONE;
    }
  }

  @Command(name = "set", description = "Check a Mustache template, and use it for all invoices.")
  static final class Save extends CisternCommand {
    @Parameters(paramLabel = "FILE", description = "The template.")
    private Path file = Path.of("");

    @Override
    protected ExitStatus run() throws IOException {
      read(file).saveIn(store());
      say("Invoices now use the template of " + file + ".");
      return ExitStatus.DONE;
    }
  }

  @Command(name = "reset", description = "Go back to the standard template.")
  static final class Reset extends CisternCommand {
    @Override
    protected ExitStatus run() {
      InvoiceTemplate.reset(store());
      say("Invoices now use the standard template.");
      return ExitStatus.DONE;
    }
  }
}
