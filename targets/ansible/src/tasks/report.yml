  # A step that Ansible drops on the way has no report, and so has not succeeded.
  - name: Report the step
    ansible.builtin.set_fact:
      scarpia_report: "{{ scarpia_run }}"
    no_log: true
