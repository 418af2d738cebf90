/** What people decide about bills, and what finance gets. Start at {@code BillingOffice}. */
package io.cistern.billing.office;
