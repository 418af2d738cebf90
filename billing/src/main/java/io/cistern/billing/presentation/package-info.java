/** Bills as people and other systems get them: explanations, invoices and files. */
package io.cistern.billing.presentation;
