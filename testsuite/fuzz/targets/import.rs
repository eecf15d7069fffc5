#![no_main]

scarpia_fuzz::libfuzzer_target!(scarpia_fuzz::IMPORT);
