/** Commands for tariffs, datastreams and annotations. */
package io.cistern.cli.tariff;
