// Preloaded into aml to set its clock wrong by CLOCK_SKEW_MS.
const { now } = Date;
Date.now = () => now() + Number(process.env.CLOCK_SKEW_MS);
