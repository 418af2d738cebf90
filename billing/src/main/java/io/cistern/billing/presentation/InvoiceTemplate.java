package io.cistern.billing.presentation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import com.samskivert.mustache.Mustache;
import com.samskivert.mustache.MustacheException;
import com.samskivert.mustache.Template;
import io.cistern.CisternException;
import io.cistern.account.VersionedCollections;
import io.cistern.column.ColumnType;
import io.cistern.container.Column;
import io.cistern.container.Schema;
import io.cistern.container.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The Mustache template of invoices: the standard one, or a utility's own. Thread-safe. */
public final class InvoiceTemplate {
  /** The collection in which a store keeps its own template, with every earlier one. */
  public static final String CONTAINER = "INVOICE_TEMPLATE";

  /** The most characters in a template, which leaves room for a logo. */
  public static final int MAX_LENGTH = 1_000_000;

  private static final String KEY = "invoice";
  private static final Schema SCHEMA =
      Schema.keyed(Column.of("name", ColumnType.STRING), Column.of("text", ColumnType.STRING));

  private static final Set<String> FIELDS =
      Set.copyOf(
          Splitter.on(' ')
              .splitToList(
                  ". this -first -last -index title invoices utility utility_address currency number issued due_date"
                      + " payment_note account_id name address email period tariff class revision total credit reversal revised"
                      + " earlier_number earlier_total adjustment estimated released unit usage liters estimated_usage meters sensor_id kind"
                      + " ends text note unmeasured notes chart parts prorated days lines label quantity price amount tiers extras rounding readings_until"));

  private static final Supplier<InvoiceTemplate> STANDARD =
      Suppliers.memoize(InvoiceTemplate::readStandard);

  private final String name;
  private final String text;
  private final Template compiled;

  private InvoiceTemplate(String name, String text) {
    this.name = name;
    this.text = text;
    this.compiled = Mustache.compiler().emptyStringIsFalse(true).strictSections(true).compile(text);
  }

  public static InvoiceTemplate standard() {
    return STANDARD.get();
  }

  /** Returns the template that a store has saved, or else the standard one. */
  public static InvoiceTemplate of(Store store) {
    return VersionedCollections.find(store, CONTAINER, Optional.empty())
        .flatMap(rows -> rows.get(KEY))
        .map(row -> parse("saved in the store", row.require("text", String.class)))
        .orElseGet(InvoiceTemplate::standard);
  }

  /** Checks a template's syntax and the names of its fields. Errors call it by the given name. */
  public static InvoiceTemplate parse(String name, String text) {
    if (text.length() > MAX_LENGTH) {
      throw refusal(name, "it has over " + MAX_LENGTH + " characters", null);
    }
    InvoiceTemplate template;
    try {
      template = new InvoiceTemplate(name, text);
    } catch (MustacheException e) {
      throw refusal(name, e.getMessage(), e);
    }
    Set<String> used = template.fieldsUsed();
    for (String field : used) {
      if (!FIELDS.contains(field)) {
        throw refusal(name, "an invoice has no field '" + field + "'", null);
      }
    }
    if (!used.contains("invoices")) {
      throw refusal(name, "it needs {{#invoices}} and {{/invoices}} around one invoice", null);
    }
    return template;
  }

  /** Makes it the template of all a store's invoices. */
  public void saveIn(Store store) {
    VersionedCollections.put(store, CONTAINER, SCHEMA).put(SCHEMA.row(KEY, text));
  }

  /** Takes a store back to the standard template. */
  public static void reset(Store store) {
    VersionedCollections.find(store, CONTAINER, Optional.empty())
        .ifPresent(rows -> rows.remove(KEY));
  }

  public String text() {
    return text;
  }

  void write(String title, Iterator<Map<String, Object>> invoices, Writer out) {
    try {
      compiled.execute(Map.of("title", title, "invoices", invoices), out);
    } catch (MustacheException e) {
      if (e.getCause() instanceof IOException failure) {
        throw new UncheckedIOException(failure);
      }
      throw refusal(name, e.getMessage(), e);
    }
  }

  private Set<String> fieldsUsed() {
    Set<String> used = new LinkedHashSet<>();
    compiled.visit(
        new Mustache.Visitor() {
          @Override
          public void visitText(String plain) {}

          @Override
          public void visitVariable(String field) {
            used.add(field);
          }

          @Override
          public boolean visitInclude(String other) {
            throw refusal(name, "it cannot include '" + other + "': a template is one file", null);
          }

          @Override
          public boolean visitParent(String other) {
            return visitInclude(other);
          }

          @Override
          public boolean visitBlock(String block) {
            return true;
          }

          @Override
          public boolean visitSection(String field) {
            used.add(field);
            return true;
          }

          @Override
          public boolean visitInvertedSection(String field) {
            return visitSection(field);
          }
        });
    return used;
  }

  private static CisternException refusal(
      String name, @Nullable String fault, @Nullable Exception cause) {
    String message = "Cannot use the invoice template " + name + ": " + fault;
    return cause == null ? new CisternException(message) : new CisternException(message, cause);
  }

  private static InvoiceTemplate readStandard() {
    try {
      return parse(
          "of Cistern",
          Resources.toString(Resources.getResource(InvoiceTemplate.class, "invoice.html"), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
