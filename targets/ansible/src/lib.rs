//! Internal to Scarpia: writes a plan as an Ansible playbook.
