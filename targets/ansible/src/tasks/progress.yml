  - vars:
      scarpia_reports: >-
        {%- set all = namespace(reports=[]) -%}
        {%- for host in scarpia_books.due -%}
        {%-   set all.reports = all.reports + [hostvars[host].get('scarpia_report')] -%}
        {%- endfor -%}
        {{- all.reports -}}
      scarpia_request:
        do: settle
        folder: "{{ scarpia_folder }}"
        round: "{{ scarpia_round }}"
        reports: "{{ scarpia_reports }}"
        cells: "{{ scarpia_books.cells if scarpia_round == 0 else {} }}"
    block:
    - name: Settle the steps, and write the snapshot
      ansible.builtin.command:
        argv: *python
        stdin: "{{ scarpia_sources.books }}\nmain({{ scarpia_request | to_json | to_json }})"
      register: scarpia_settled
      changed_when: false
      no_log: true
    - name: Keep the books
      ansible.builtin.set_fact:
        scarpia_books: >-
          {%- set settled = scarpia_settled.stdout | from_json -%}
          {%- set writes = scarpia_reports | select | map(attribute='writes') | list -%}
          {{- settled | combine({'errors': scarpia_books.errors + settled.errors,
                                 'cells': ([scarpia_books.cells] + writes) | combine}) -}}
      no_log: true
    rescue:
    - name: Stop, since the books cannot be kept
      ansible.builtin.fail:
        msg: "{{ ansible_failed_result.get('stderr_lines') or ansible_failed_result.msg }}"
  - name: Pause between batches
    ansible.builtin.command:
      argv: [sleep, "{{ '%.3f' | format(scarpia_books.pause_ms / 1000) }}"]
    when: scarpia_books.pause_ms > 0 and scarpia_books.due | length > 0
    changed_when: false
  # Ansible runs hosts side by side, so each step becomes one.
  - name: Line up the steps
    ansible.builtin.add_host:
      name: "{{ item }}"
      groups: "scarpia_round_{{ scarpia_round }}"
    loop: "{{ scarpia_books.due }}"
    changed_when: false
