/** Bills many accounts in tasks, and commits the result whole or not at all. */
package io.cistern.billing.run;
